// sleep MS
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc >= 2, "usage");
    usleep((useconds_t)number(argv[1], 25000) * 1000);
    return 0;
}
