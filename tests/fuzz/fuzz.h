#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace gavel::fuzz {

// Each target defines this. Only the parser's own kind of error may be thrown, and the target catches it.
void try_input(std::string_view bytes);

inline void require(bool holds, const char* claim) {
    if (holds) return;
    std::fprintf(stderr, "does not hold: %s\n", claim);
    std::abort();
}

}  // namespace gavel::fuzz

// Included once in each program.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    gavel::fuzz::try_input({reinterpret_cast<const char*>(data), size});
    return 0;
}
