// Serves calls of a C or C++ function; checker/call/wire.h gives the form. It is compiled as either language.
#ifndef _POSIX_C_SOURCE
#define _POSIX_C_SOURCE 200809L
#endif
#ifndef __clang__
#pragma GCC optimize("Og")  // It is compiled with every submission.
#endif

#include "gavel_wire.h"

#include <errno.h>
#include <float.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { most_values = 2000000, most_text = 64 << 20 };

struct buffer {
    char* bytes;
    size_t size;
    size_t room;
};

static FILE* requests;
static struct buffer token;  // the one that is next to be taken, without its letter
static int letter;
static size_t unread;  // values of this request, with that token
static size_t argument_count;
static size_t argument;
static int wants_arguments;

static struct buffer reply;
static size_t values_put;
static int puts_nodes;
static const char* failure;  // "unusable" or "malformed"
static char reason[400];

static void* checked(void* memory) {
    if (!memory) abort();
    return memory;
}

static void append(struct buffer* to, const void* bytes, size_t size) {
    if (to->size + size >= to->room) {
        to->room = 2 * (to->size + size) + 64;
        to->bytes = (char*)checked(realloc(to->bytes, to->room));
    }
    memcpy(to->bytes + to->size, bytes, size);
    to->size += size;
    to->bytes[to->size] = '\0';
}

static char read_byte(void) {
    const int byte = getc_unlocked(requests);
    if (byte == EOF) exit(0);
    return (char)byte;
}

static void read_until(char end) {
    token.size = 0;
    append(&token, "", 0);
    for (char byte = read_byte(); byte != end; byte = read_byte()) append(&token, &byte, 1);
}

static int is_one_of(const char* letters) {
    return letter != 0 && strchr(letters, letter);
}

static size_t token_count(void) {
    return strtoul(token.bytes, NULL, 10);
}

static void read_token(void) {
    letter = (unsigned char)read_byte();
    read_until(is_one_of("syo") ? ':' : ' ');
    if (!is_one_of("syo")) return;
    size_t size = token_count();
    for (token.bytes[token.size = 0] = '\0'; size > 0; --size) {
        const char byte = read_byte();
        append(&token, &byte, 1);
    }
    read_byte();
}

static void take_token(void) {
    if (is_one_of("lteLTd")) unread += token_count() * (letter == 'd' ? 2 : 1);
    letter = 0;
    if (--unread > 0) read_token();
}

static void refuse(const char* type) {
    if (failure) return;
    const char* const what = is_one_of("if")  ? token.bytes
                             : letter == 'n'  ? "null"
                             : letter == 'b'  ? "a bool"
                             : letter == 'd'  ? "a dict"
                             : is_one_of("s") ? "a string"
                                              : "a list";
    failure = "unusable";
    snprintf(reason, sizeof reason, "argument %zu: %.60s does not fit %.200s", argument, what, type);
}

static int expect(const char* letters, const char* type) {
    if (!is_one_of(letters)) refuse(type);
    return !failure;
}

static void malformed(const char* why) {
    if (failure) return;
    failure = "malformed";
    snprintf(reason, sizeof reason, "%s", why);
}

void gavel_expect_arguments(const char* function, size_t count) {
    if (count == argument_count) return;
    failure = "unusable";
    snprintf(reason, sizeof reason, "wrong number of arguments: %.200s takes %zu, but the test gives %zu", function,
             count, argument_count);
}

void gavel_next_argument(void) {
    ++argument;
}

int gavel_may_call(void) {
    return !failure;
}

void gavel_refuse_type(const char* type) {
    if (failure) return;
    failure = "unusable";
    snprintf(reason, sizeof reason, "argument %zu is declared as %.200s, which Gavel cannot pass", argument, type);
}

int gavel_take_none(void) {
    if (failure) return 1;
    if (letter != 'n') return 0;
    take_token();
    return 1;
}

size_t gavel_get_count(char kind) {
    if (!(kind == 'd' ? expect("d", "a map") : expect("lteL", "an array"))) return 0;
    const size_t count = token_count();
    take_token();
    return count;
}

void gavel_get_exactly(size_t count) {
    if (is_one_of("lt") && token_count() != count) refuse("a pair, tuple or array of another length");
    gavel_get_count('l');
}

const char* gavel_get_text(size_t* size) {
    static struct buffer text;
    *size = 0;
    if (!expect("sy", "a string")) return "";
    text.size = 0;
    append(&text, token.bytes, token.size);
    take_token();
    *size = text.size;
    return text.bytes;
}

static void get_integer(const struct gavel_type* type, void* to) {
    if (!expect("i", type->name)) return;
    const int is_negative = token.bytes[0] == '-';
    const int is_signed = type->kind == 'i';
    errno = 0;
    const uint64_t size = strtoull(token.bytes + is_negative, NULL, 10);
    const uint64_t most = UINT64_MAX >> (64 - 8 * type->size + (size_t)is_signed);
    if (errno != 0 || (is_negative ? !is_signed || size - 1 > most : size > most)) refuse(type->name);
    const uint64_t bits = is_negative ? 0 - size : size;
    if (type->size == 1) *(uint8_t*)to = (uint8_t)bits;
    if (type->size == 2) *(uint16_t*)to = (uint16_t)bits;
    if (type->size == 4) *(uint32_t*)to = (uint32_t)bits;
    if (type->size == 8) memcpy(to, &bits, 8);
}

static void get_float(const struct gavel_type* type, void* to) {
    if (!expect("if", type->name)) return;
    const double number = strtod(token.bytes, NULL);
    long double held = number;
    if (type->size == sizeof(float)) {
        if ((number > FLT_MAX || number < -FLT_MAX) && !strstr(token.bytes, "inf")) refuse(type->name);
        *(float*)to = failure ? 0 : (float)number;
        held = *(float*)to;
    } else if (type->size == sizeof(double)) {
        *(double*)to = number;
    } else {
        if (letter == 'i') held = strtold(token.bytes, NULL);
        *(long double*)to = held;
    }
    if (failure || letter != 'i') return;
    char digits[DBL_MAX_10_EXP + 3];
    snprintf(digits, sizeof digits, "%.0Lf", held);
    if (strcmp(digits, token.bytes) != 0) refuse(type->name);
}

static void** link_of(const struct gavel_type* type, void* node, int side) {
    return (void**)(void*)((char*)node + type->links_at[side]);
}

// A list is a tree whose nodes have one child. The queue holds the links that wait for a node.
static void get_nodes(const struct gavel_type* type, void** root) {
    const int sides = type->kind == 'T' ? 2 : 1;
    *root = NULL;
    if (gavel_take_none() || !expect(sides == 2 ? "Tlt" : "Llt", type->name)) return;
    const size_t count = token_count();
    take_token();
    void*** const queue = (void***)checked(malloc((2 * count + 1) * sizeof(void**)));
    size_t end = 0;
    queue[end++] = root;
    for (size_t at = 0; at < count && !failure; ++at) {
        if (sides == 2 && gavel_take_none()) continue;
        if (at >= end) {
            refuse("a tree, where it has no parent");
            break;
        }
        char* const node = (char*)checked(type->make ? type->make() : calloc(1, type->node_size));
        *queue[at] = node;
        gavel_get(type->value, node + type->value_at);
        for (int side = 0; side < sides; ++side) *(queue[end++] = link_of(type, node, side)) = NULL;
    }
    free(queue);
}

void gavel_get(const struct gavel_type* type, void* to) {
    memset(to, 0, type->size);
    if (type->kind == 'L' || type->kind == 'T') {
        get_nodes(type, (void**)to);
        return;
    }
    if (type->kind == 'i' || type->kind == 'u') get_integer(type, to);
    if (type->kind == 'f') get_float(type, to);
    if (type->kind == 'b' && expect("b", type->name)) memset(to, token.bytes[0] == '1', 1);
    if (type->kind == 'c' && expect(token.size == 1 ? "s" : "", type->name)) *(char*)to = token.bytes[0];
    if (type->kind == 's' && letter != 'n' && expect(strlen(token.bytes) == token.size ? "s" : "", type->name)) {
        *(void**)to = memcpy(checked(malloc(token.size + 1)), token.bytes, token.size + 1);
    }
    if (!failure) take_token();
}

// With not a byte to spare, so that a sanitizer sees an index that is one too large.
static void* allocate(size_t size) {
    return checked(malloc(size > 0 ? size : 1));
}

void gavel_get_array(const struct gavel_type* type, void* to, size_t* count) {
    *count = gavel_get_count('l');
    char* const items = (char*)allocate(*count * type->size);
    for (size_t at = 0; at < *count; ++at) gavel_get(type, items + at * type->size);
    memcpy(to, &items, sizeof items);
}

void gavel_get_rows(const struct gavel_type* type, void* to, size_t* count, int** columns) {
    *count = gavel_get_count('l');
    void** const rows = (void**)allocate(*count * sizeof(void*));
    *columns = (int*)checked(calloc(*count + 1, sizeof(int)));  // many read the first row's size without a check
    for (size_t at = 0, size = 0; at < *count; ++at) {
        gavel_get_array(type, rows + at, &size);
        (*columns)[at] = (int)size;
    }
    memcpy(to, &rows, sizeof rows);
}

static void put_token(const char* text) {
    if (++values_put > most_values) malformed("the result has more than 2,000,000 values");
    if (!failure) append(&reply, text, strlen(text));
}

void gavel_put_none(void) {
    put_token("n ");
}

int gavel_put_count(char kind, size_t count) {
    char text[32];
    if (count > most_values) malformed("the result has more than 2,000,000 values");
    snprintf(text, sizeof text, "%c%zu ", kind, count);
    put_token(text);
    return !failure;
}

void gavel_put_text(char kind, const char* text, size_t size) {
    char start[32];
    if (reply.size + size > most_text) malformed("the result is larger than 64 MiB");
    snprintf(start, sizeof start, "%c%zu:", kind, size);
    put_token(start);
    if (failure) return;
    append(&reply, text, size);
    append(&reply, " ", 1);
}

static void put_list(const struct gavel_type* type, void* head) {
    size_t count = 0;
    const void* mark = NULL;  // moves up at each power of two, so a cycle comes back to it
    for (void* node = head; node; node = *link_of(type, node, 0)) {
        if (node == mark) {
            malformed("the linked list has a cycle");
            return;
        }
        if ((count & (count + 1)) == 0) mark = node;
        ++count;
    }
    gavel_put_count('L', count);
    for (void* node = head; node && !failure; node = *link_of(type, node, 0)) {
        gavel_put(type->value, (char*)node + type->value_at);
    }
}

static void put_tree(const struct gavel_type* type, void* root) {
    struct buffer queue = {NULL, 0, 0};
    size_t count = 0;  // up to the last node
    append(&queue, &root, sizeof root);
    for (size_t at = 0; at < queue.size / sizeof root && !failure; ++at) {
        void* const node = ((void**)(void*)queue.bytes)[at];
        if (!node) continue;
        count = at + 1;
        if (count > most_values) malformed("the tree has a cycle, or more than 2,000,000 values");
        for (int side = 0; side < 2; ++side) append(&queue, link_of(type, node, side), sizeof root);
    }
    gavel_put_count('T', count);
    for (size_t at = 0; at < count && !failure; ++at) {
        const char* const node = ((char**)(void*)queue.bytes)[at];
        node ? gavel_put(type->value, node + type->value_at) : gavel_put_none();
    }
    free(queue.bytes);
}

static void put_number(const struct gavel_type* type, const void* from) {
    char text[48];
    if (type->kind == 'f') {
        const double number = type->size == sizeof(float)    ? *(const float*)from
                              : type->size == sizeof(double) ? *(const double*)from
                                                             : (double)*(const long double*)from;
        snprintf(text, sizeof text, number != number ? "fnan " : "f%.17g ", number);
    } else {
        uint64_t bits = type->size == 1   ? *(const uint8_t*)from
                        : type->size == 2 ? *(const uint16_t*)from
                                          : *(const uint32_t*)from;
        if (type->size == 8) memcpy(&bits, from, 8);
        const uint64_t all = UINT64_MAX >> (64 - 8 * type->size);
        const int is_negative = type->kind == 'i' && bits > all / 2;
        if (is_negative) bits = (0 - bits) & all;
        if (type->kind == 'b') bits = bits != 0;
        snprintf(text, sizeof text, "%c%s%llu ", type->kind == 'b' ? 'b' : 'i', is_negative ? "-" : "",
                 (unsigned long long)bits);
    }
    put_token(text);
}

void gavel_put(const struct gavel_type* type, const void* from) {
    if (failure) return;
    if (type->kind == 'c') {
        gavel_put_text('s', (const char*)from, 1);
    } else if (type->kind == 's') {
        const char* const text = *(const char* const*)from;
        text ? gavel_put_text('s', text, strlen(text)) : gavel_put_none();
    } else if (type->kind != 'L' && type->kind != 'T') {
        put_number(type, from);
    } else if (puts_nodes) {
        (type->kind == 'L' ? put_list : put_tree)(type, *(void* const*)from);
    } else {
        gavel_put_none();
    }
}

static int put_size(const void* items, long long count) {
    if (count < 0) malformed("the size of the returned array is negative");
    if (count > 0 && !items) malformed("the returned array or its column sizes are NULL, but its size is not 0");
    return !failure && gavel_put_count('l', (size_t)count);
}

void gavel_put_array(const struct gavel_type* type, const void* items, long long count) {
    if (!put_size(items, count)) return;
    for (size_t at = 0; at < (size_t)count; ++at) gavel_put(type, (const char*)items + at * type->size);
}

void gavel_put_rows(const struct gavel_type* type, const void* rows, long long count, const int* columns) {
    if (!put_size(columns ? rows : NULL, count)) return;
    for (long long at = 0; at < count; ++at) gavel_put_array(type, ((const void* const*)rows)[at], columns[at]);
}

int gavel_wants_arguments(void) {
    values_put = 0;
    return wants_arguments && gavel_put_count('l', argument_count);
}

void gavel_put_argument(int is_result) {
    puts_nodes = is_result;
}

static void start_reply(const char* word) {
    failure = NULL;
    values_put = reply.size = 0;
    append(&reply, word, strlen(word));
    append(&reply, " ", 1);
}

void gavel_raise(const char* type, const char* message) {
    start_reply("raised");
    gavel_put_text('s', type, strlen(type));
    gavel_put_text('s', message, strnlen(message, 2000));
    gavel_put_text('s', "", 0);
}

// This file is linked last, so this runs after the submission's globals are made, and its own main never does.
__attribute__((constructor)) static void serve(void) {
    requests = (FILE*)checked(fdopen(3, "r"));
    FILE* const replies = (FILE*)checked(fdopen(4, "w"));
    for (;;) {
        read_until(' ');
        wants_arguments = strcmp(token.bytes, "call+") == 0;
        unread = 1;
        read_token();
        argument_count = token_count();
        take_token();
        argument = 0;
        puts_nodes = 1;
        start_reply("returned");
        gavel_answer();
        while (unread > 0) take_token();
        read_until('\n');
        if (failure) {
            start_reply(failure);
            gavel_put_text('s', reason, strlen(reason));
        }
        append(&reply, "\n", 1);
        fflush(stdout);
        if (fwrite(reply.bytes, 1, reply.size, replies) != reply.size || fflush(replies) != 0) _Exit(1);
    }
}

__attribute__((weak)) int main(void) {
    return 0;
}
