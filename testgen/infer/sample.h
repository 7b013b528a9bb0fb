#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "testgen/spec/spec.h"

namespace gavel::infer {

using spec::Integer;
using spec::Range;
using spec::Values;

constexpr Integer no_integer = INT64_MIN;
constexpr Bytes largest_sample = mebibytes(64);

struct Token {
    std::uint32_t begin = 0;
    std::uint32_t size = 0;
    Integer value = no_integer;
};

// A stored input, as lines of tokens.
class Sample {
public:
    // `input` has at most largest_sample bytes.
    explicit Sample(std::string_view input);

    // As a spec would have it: single spaces, and LF after each line.
    const std::string& text() const { return text_; }
    std::string_view text_of(const Token& token) const { return {text_.data() + token.begin, token.size}; }
    std::size_t lines() const { return line_starts_.size() - 1; }
    bool has_tokens_from(std::size_t line) const { return line_starts_[line] < tokens_.size(); }
    std::span<const Token> line(std::size_t index) const {
        return {tokens_.data() + line_starts_[index], tokens_.data() + line_starts_[index + 1]};
    }

private:
    std::string text_;
    std::vector<Token> tokens_;
    std::vector<std::size_t> line_starts_{0};  // in tokens_, and then its end
};

// A token such as -3.140, in units of its last decimal.
struct Real {
    Integer value = 0;
    int decimals = 0;
};

std::optional<Real> as_real(std::string_view token);

}  // namespace gavel::infer
