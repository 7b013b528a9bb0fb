#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "testgen/infer/layout.h"

namespace gavel::infer {

// The token that stands for a word with no letters. No other word of a notation has a double quote.
constexpr std::string_view empty_word = "\"\"";

// For inputs that are not lines of tokens, such as calls, but can be written so. Threads share one.
class Notation {
public:
    struct Item {
        enum class Type : std::uint8_t {
            number,
            word,
            flag,   // 0 or 1
            shape,  // from 0 to `most_shape`, of which any is as good as those seen
        };

        std::string name;
        Type type = Type::number;
    };
    static constexpr Integer most_shape = 3;

    virtual ~Notation() = default;

    // Both give nothing for what does not fit.
    virtual std::optional<std::string> to_lines(std::string_view input) const = 0;
    virtual std::optional<std::string> from_lines(std::string_view lines) const = 0;

    Layout layout;            // of the lines
    std::vector<Item> items;  // by slot
    std::string draft;
};

}  // namespace gavel::infer
