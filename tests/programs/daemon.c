// Leaves a process of another session behind, and prints its id.
#include "bounded.h"

int main(void) {
    const pid_t child = fork();
    need(child >= 0, "fork");
    if (child == 0) {
        setsid();
        sleep(longest_life_seconds);
        return 0;
    }
    usleep(50000);
    printf("%d\n", child);
    return 0;
}
