#include <stdio.h>

int main(void) {
    for (int turn = 0; turn < 50000; ++turn) {
        int reply = 0;
        printf("%d\n", turn);
        fflush(stdout);
        if (scanf("%d", &reply) != 1 || reply != turn + 1) return 43;
    }
    return 42;
}
