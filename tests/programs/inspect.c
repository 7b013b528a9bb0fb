// Prints who it is and what it was handed.
#include "bounded.h"

int main(void) {
    for (int fd = 3; fd < 64; ++fd) {
        if (fcntl(fd, F_GETFD) >= 0) printf("stray descriptor %d\n", fd);
    }
    printf("uid %d\n", getuid());
    for (char** entry = environ; *entry != NULL; ++entry) puts(*entry);
    FILE* const status = fopen("/proc/self/status", "r");
    need(status != NULL, "status");
    for (char line[256]; fgets(line, sizeof line, status) != NULL;) fputs(line, stdout);
    return 0;
}
