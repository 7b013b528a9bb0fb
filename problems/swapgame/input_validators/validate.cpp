// Accepts exactly three lines of three digits, with single spaces, in which each of 1 to 9 appears once.
#include <cstdio>

constexpr int valid = 42;
constexpr int invalid = 43;

int reject(int line, const char* cause) {
    std::fprintf(stderr, "line %d: %s\n", line, cause);
    return invalid;
}

int main() {
    bool seen[10] = {};
    for (int line = 1; line <= 3; ++line) {
        for (int column = 1; column <= 3; ++column) {
            const int number = std::getchar() - '0';
            if (number < 1 || number > 9) return reject(line, "expected a number from 1 to 9");
            if (seen[number]) return reject(line, "a number appears twice");
            seen[number] = true;
            const int separator = std::getchar();
            if (column < 3 && separator != ' ') return reject(line, "expected a space after one digit");
            if (column == 3 && separator != '\n') return reject(line, "expected the end of the line");
        }
    }
    return std::getchar() == EOF ? valid : reject(4, "expected the end of the input");
}
