// fork CHILDREN CPU_MS MIB SLEEP_MS: each child uses that much of each.
#include "bounded.h"

#include <sys/wait.h>

int main(int argc, char** argv) {
    need(argc >= 5, "usage");
    for (long left = number(argv[1], 16); left > 0; --left) {
        const pid_t child = fork();
        need(child >= 0, "fork");
        if (child > 0) continue;
        bound_life();
        const long size = number(argv[3], 64) * mebibyte;
        touch(malloc((size_t)size + 1), size);
        burn(number(argv[2], 5000));
        usleep((useconds_t)number(argv[4], 25000) * 1000);
        return 0;
    }
    while (wait(NULL) > 0) {
    }
    return 0;
}
