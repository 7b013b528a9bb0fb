#include "minilib.h"

int main() {
    const long n = number_from(stdin, failure);
    if (n < 2 || n > 1000) finish(failure, "n is not from 2 to 1000");
    if (std::getchar() != '\n' || std::getchar() != EOF) finish(failure, "expected the end of the input");
}
