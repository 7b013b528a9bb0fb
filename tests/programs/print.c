// print FD MIB [stubborn]: writes that much, then reads all of its input. A stubborn one ignores every refusal.
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc >= 3, "usage");
    if (argc == 4) signal(SIGXFSZ, SIG_IGN);
    static char block[mebibyte];
    memset(block, 'x', sizeof block);
    for (long left = number(argv[2], 256); left > 0;) {
        if (write((int)number(argv[1], 2), block, sizeof block) > 0) --left;
    }
    while (read(0, block, sizeof block) > 0) {
    }
    return 0;
}
