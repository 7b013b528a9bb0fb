#pragma once

#include <bitset>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace gavel::ctd {

using Letters = std::bitset<256>;

// A POSIX extended regular expression, or a part of one.
struct Pattern {
    enum class Kind : std::uint8_t { letter, start, end, sequence, choice, repeat };
    static constexpr std::size_t unbounded = SIZE_MAX;

    Kind kind = Kind::sequence;
    Letters letters;
    std::vector<Pattern> parts;
    std::size_t least = 0;  // rounds of a repeat
    std::size_t most = 0;
};

class Regex {
public:
    // Throws Mismatch if it is malformed, and OverLimit if it is too large.
    explicit Regex(std::string_view text);

    const Pattern& pattern() const { return pattern_; }
    // The length of the match at the start of `text`.
    std::optional<std::size_t> match(std::string_view text) const;

private:
    Pattern pattern_;
    std::shared_ptr<const re2::RE2> automaton_;  // none for a run of one class of letters
};

}  // namespace gavel::ctd
