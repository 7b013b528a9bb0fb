// Declares 300 MiB, asks for huge pages as some hosts do unasked, and touches a few bytes.
#include "bounded.h"

#include <sys/mman.h>

static volatile char table[300L * mebibyte] __attribute__((aligned(4096)));

int main(void) {
    madvise((void*)table, sizeof table, MADV_HUGEPAGE);
    for (long at = 0; at < 4; ++at) table[at * 64 * mebibyte] = 1;
    return table[0] - 1;
}
