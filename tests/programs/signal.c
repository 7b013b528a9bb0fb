// signal PID|parent: kills that process.
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    const pid_t target = strcmp(argv[1], "parent") == 0 ? getppid() : (pid_t)number(argv[1], 1 << 30);
    need(target > 0 && kill(target, SIGKILL) == 0, "kill");
    return 0;
}
