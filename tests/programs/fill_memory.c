// fill_memory blocks|block|recursion MIB: makes that much resident.
#include "bounded.h"

static char* volatile kept;

static long descend(long levels) {
    volatile char frame[1008];
    frame[0] = frame[sizeof frame - 1] = 1;
    return levels == 0 ? 0 : descend(levels - 1) + frame[0];
}

int main(int argc, char** argv) {
    need(argc == 3, "usage");
    const long size = number(argv[2], 1024) * mebibyte;
    if (strcmp(argv[1], "recursion") == 0) return descend(size / 1024) == 0;
    const long piece = strcmp(argv[1], "blocks") == 0 ? 1008 : size;
    for (long done = 0; done < size; done += piece + 16) touch(kept = malloc((size_t)piece), piece);
    return 0;
}
