#include "checker/compare/squeeze.h"

#include <array>
#include <cstdint>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace gavel {
namespace {

std::size_t squeeze_portably(std::string_view text, char* out, bool& in_token) {
    std::size_t size = 0;
    bool after_token = in_token;
    for (const char byte : text) {
        const bool space = is_space(byte);
        out[size] = space ? ' ' : byte;
        size += !space || after_token ? 1 : 0;
        after_token = !space;
    }
    in_token = after_token;
    return size;
}

#ifdef __x86_64__

// For each set of bytes to keep out of eight: the shuffle that moves them to the front, and how many they are.
struct Packings {
    std::array<std::uint64_t, 256> shuffles{};
    std::array<std::uint8_t, 256> sizes{};
};

constexpr Packings packings = [] {
    Packings all;
    for (unsigned kept = 0; kept < 256; ++kept) {
        for (std::uint64_t byte = 0; byte < 8; ++byte) {
            if ((kept >> byte & 1U) != 0) all.shuffles[kept] |= byte << (8U * all.sizes[kept]++);
        }
    }
    return all;
}();

[[gnu::target("ssse3"), gnu::always_inline]] inline char* pack_low_half(__m128i bytes, unsigned kept, char* out) {
    const __m128i shuffle = _mm_cvtsi64_si128(static_cast<long long>(packings.shuffles[kept]));
    _mm_storel_epi64(reinterpret_cast<__m128i*>(out), _mm_shuffle_epi8(bytes, shuffle));
    return out + packings.sizes[kept];
}

[[gnu::target("ssse3")]] std::size_t squeeze_with_ssse3(std::string_view text, char* const start, bool& in_token) {
    // Looked up by a byte's low four bits, this gives the byte back only if it is whitespace.
    const __m128i whitespace = _mm_setr_epi8(' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', '\v', '\f', '\r', 0, 0);
    unsigned after_space = in_token ? 0 : 1;
    char* out = start;
    for (; text.size() >= sizeof(__m128i); text.remove_prefix(sizeof(__m128i))) {
        const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(text.data()));
        const __m128i spaces = _mm_cmpeq_epi8(bytes, _mm_shuffle_epi8(whitespace, bytes));
        const __m128i plain = _mm_max_epu8(bytes, _mm_and_si128(spaces, _mm_set1_epi8(' ')));
        const auto space_bits = static_cast<unsigned>(_mm_movemask_epi8(spaces));
        const unsigned kept = ~(space_bits & (space_bits << 1U | after_space));
        after_space = space_bits >> 15U;
        out = pack_low_half(plain, kept & 0xFFU, out);
        out = pack_low_half(_mm_unpackhi_epi64(plain, plain), kept >> 8U & 0xFFU, out);
    }
    in_token = after_space == 0;
    return static_cast<std::size_t>(out - start) + squeeze_portably(text, out, in_token);
}

[[gnu::target("avx512bw,avx512vbmi2,popcnt")]] std::size_t squeeze_with_avx512(std::string_view text, char* const start,
                                                                               bool& in_token) {
    const __m512i blank = _mm512_set1_epi8(' ');
    std::uint64_t after_space = in_token ? 0 : 1;
    char* out = start;
    for (; text.size() >= sizeof(__m512i); text.remove_prefix(sizeof(__m512i))) {
        const __m512i bytes = _mm512_loadu_si512(text.data());
        const __m512i past_tab = _mm512_sub_epi8(bytes, _mm512_set1_epi8('\t'));
        const std::uint64_t spaces =
            _mm512_cmpeq_epi8_mask(bytes, blank) | _mm512_cmple_epu8_mask(past_tab, _mm512_set1_epi8('\r' - '\t'));
        const std::uint64_t kept = ~(spaces & (spaces << 1U | after_space));
        after_space = spaces >> 63U;
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi8(kept, _mm512_mask_blend_epi8(spaces, bytes, blank)));
        out += __builtin_popcountll(kept);
    }
    in_token = after_space == 0;
    return static_cast<std::size_t>(out - start) + squeeze_portably(text, out, in_token);
}

#endif

}  // namespace

std::vector<Squeezer> available_squeezers() {
    std::vector<Squeezer> squeezers{squeeze_portably};
#ifdef __x86_64__
    if (__builtin_cpu_supports("ssse3")) squeezers.push_back(squeeze_with_ssse3);
    if (__builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vbmi2")) {
        squeezers.push_back(squeeze_with_avx512);
    }
#endif
    return squeezers;
}

std::size_t squeeze_spaces(std::string_view text, char* out, bool& in_token) {
    static const Squeezer fastest = available_squeezers().back();
    return fastest(text, out, in_token);
}

}  // namespace gavel
