#include <iostream>

int main() {
    long a = 0;
    long b = 0;
    std::cin >> a >> b;
    std::cout << a + b << '\n';
}
