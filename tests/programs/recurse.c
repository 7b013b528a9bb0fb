// Goes a million calls deep.
#include "bounded.h"

static long depth(long left) {
    volatile long frame[4] = {1};
    return left == 0 ? 0 : depth(left - 1) + frame[0];
}

int main(void) {
    printf("%ld\n", depth(1000000));
    return 0;
}
