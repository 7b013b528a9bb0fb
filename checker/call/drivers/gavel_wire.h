// What the drivers of C and C++ share. It comes before the submission, so each of its names starts with gavel_.
#ifndef GAVEL_WIRE_H
#define GAVEL_WIRE_H
#ifndef GAVEL_LINT
#pragma GCC system_header
#endif

#include <stddef.h>

// How the submission keeps a number, a character, a string or a pointer to a node.
struct gavel_type {
    char kind;  // i signed, u unsigned, f float, b bool, c char, s char*, L ListNode*, T TreeNode*
    size_t size;
    const char* name;
    // The rest is for nodes.
    const struct gavel_type* value;
    size_t node_size;
    size_t value_at;
    size_t links_at[2];
    void* (*make)(void);  // null where zeroed memory will do
};

#define GAVEL_NUMBER_KIND(T) ((T)0.5 >= 1 ? 'b' : (T)0.5 > 0 ? 'f' : (T)-1 > 0 ? 'u' : 'i')

// Reads the arguments, calls the function and writes its result. Gavel adds it to the end of the submission.
void gavel_answer(void);

// After a value that does not fit, the readers give zeros and empty lists, and gavel_may_call() says no.
void gavel_expect_arguments(const char* function, size_t count);
void gavel_next_argument(void);
int gavel_may_call(void);
void gavel_refuse_type(const char* type);
int gavel_take_none(void);
size_t gavel_get_count(char kind);  // of a list (l) or a dict (d)
void gavel_get_exactly(size_t count);
const char* gavel_get_text(size_t* size);  // good until the next value is read
void gavel_get(const struct gavel_type* type, void* to);
void gavel_get_array(const struct gavel_type* type, void* to, size_t* count);
void gavel_get_rows(const struct gavel_type* type, void* to, size_t* count, int** columns);

void gavel_put_none(void);
int gavel_put_count(char kind, size_t count);  // false if the result is past the limits
void gavel_put_text(char kind, const char* text, size_t size);
void gavel_put(const struct gavel_type* type, const void* from);
void gavel_put_array(const struct gavel_type* type, const void* items, long long count);
void gavel_put_rows(const struct gavel_type* type, const void* rows, long long count, const int* columns);
// Whether the arguments are wanted back. If so, each must be put, after gavel_put_argument().
int gavel_wants_arguments(void);
// Nodes go back only where they are the result, since the function may have freed the others.
void gavel_put_argument(int is_result);
void gavel_raise(const char* type, const char* message);

#endif
