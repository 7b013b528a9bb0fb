#include <algorithm>
#include <iostream>

int main() {
    int count = 0;
    long best = 0;
    std::cin >> count >> best;
    for (long ending_here = best, value = 0; --count > 0 && std::cin >> value;) {
        ending_here = std::max(ending_here + value, value);
        best = std::max(best, ending_here);
    }
    std::cout << best << '\n';
}
