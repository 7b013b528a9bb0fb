// crowd COUNT MS: that many processes, each in a session of its own, spin for that long.
#include "bounded.h"

#include <sys/prctl.h>
#include <sys/wait.h>

int main(int argc, char** argv) {
    need(argc == 3, "usage");
    const double end = cpu_milliseconds(CLOCK_MONOTONIC) + (double)number(argv[2], 20000);
    for (long left = number(argv[1], 48); left > 0; --left) {
        if (fork() != 0) continue;
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        setsid();
        while (cpu_milliseconds(CLOCK_MONOTONIC) < end) {
        }
        return 0;
    }
    while (wait(NULL) > 0) {
    }
    return 0;
}
