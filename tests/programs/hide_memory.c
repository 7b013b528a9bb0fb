// hide_memory memfd|sysv|shared: holds 64 MiB that is not in its resident set.
#include "bounded.h"

#include <sys/mman.h>
#include <sys/shm.h>

enum { pieces = 16, piece = 4 * mebibyte };

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    for (int count = 0; count < pieces; ++count) {
        char* block = MAP_FAILED;
        if (strcmp(argv[1], "memfd") == 0) {
            const int file = memfd_create("hidden", 0);
            if (ftruncate(file, piece) == 0) block = mmap(NULL, piece, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
        } else if (strcmp(argv[1], "sysv") == 0) {
            const int segment = shmget(IPC_PRIVATE, piece, 0600);
            block = shmat(segment, NULL, 0);
            shmctl(segment, IPC_RMID, NULL);
        } else {
            block = mmap(NULL, piece, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        }
        need(block != MAP_FAILED, argv[1]);
        touch(block, piece);
        madvise(block, piece, MADV_DONTNEED);
    }
    return 0;
}
