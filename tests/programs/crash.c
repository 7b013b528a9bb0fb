// crash segv|abort|kill|exit9
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    fputs("last words\n", stderr);
    if (strcmp(argv[1], "abort") == 0) abort();
    if (strcmp(argv[1], "kill") == 0) raise(SIGKILL);
    if (strcmp(argv[1], "exit9") == 0) return 9;
    int* volatile nowhere = NULL;
    return *nowhere;
}
