// Declares 300 MiB and touches one page.
#include "bounded.h"

static volatile char table[300L * mebibyte];

int main(void) {
    table[12345] = 1;
    return table[12345] - 1;
}
