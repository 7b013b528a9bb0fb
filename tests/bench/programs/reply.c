#include <stdio.h>

int main(void) {
    for (int turn = 0, asked = 0; turn < 50000 && scanf("%d", &asked) == 1; ++turn) {
        printf("%d\n", asked + 1);
        fflush(stdout);
    }
    return 0;
}
