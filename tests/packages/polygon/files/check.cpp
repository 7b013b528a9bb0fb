#include <minilib.h>

int main(int /*count*/, char** arguments) {
    const long n = number_from(std::fopen(arguments[1], "r"), failure);
    std::FILE* const output = std::fopen(arguments[2], "r");
    const long first = number_from(output, wrong_format);
    const long second = number_from(output, wrong_format);
    number_from(std::fopen(arguments[3], "r"), failure);
    if (first < 1 || second < 1 || first + second != n) finish(wrong_answer, "wrong answer these do not add up");
    finish(ok, "ok");
}
