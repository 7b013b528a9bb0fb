// token_loop OUTPUT ANSWER [floats]: the comparison that anyone would write first.

#include <algorithm>
#include <cmath>
#include <fstream>
#include <string>

namespace {

template <typename Token, typename Same>
bool all_match(std::ifstream output, std::ifstream answer, Same same) {
    Token got;
    for (Token expected; answer >> expected;) {
        if (!(output >> got) || !same(got, expected)) return false;
    }
    return !(output >> got);
}

bool is_close(double got, double expected) {
    return std::abs(got - expected) <= 1e-6 * std::max(1.0, std::abs(expected));
}

}  // namespace

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    const bool same = argc > 3
                          ? all_match<double>(std::ifstream(argv[1]), std::ifstream(argv[2]), is_close)
                          : all_match<std::string>(std::ifstream(argv[1]), std::ifstream(argv[2]), std::equal_to<>());
    return same ? 0 : 1;
}
