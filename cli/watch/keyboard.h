#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/units.h"

namespace gavel::cli {

constexpr Bytes largest_paste = mebibytes(16);

struct KeyAction {
    enum class Kind : std::uint8_t { quit, run_again, next_problem, suspend, add_sample, paste_too_large };

    Kind kind = Kind::quit;
    std::string input;  // of the sample
    std::optional<std::string> answer;
};

// From what a terminal sends to what the user wants: keys, and samples that are pasted or typed.
class Keyboard {
public:
    std::vector<KeyAction> feed(std::string_view bytes);

    // While a sample is being entered, what there is of it and what to do next. Otherwise both are empty.
    std::string entered() const;
    std::string_view prompt() const;

private:
    enum class Field : std::uint8_t { none, input, answer };

    std::string& text() { return field_ == Field::answer ? answer_ : input_; }
    void take_escape(char c);
    void take_key(char c);
    void take_text(char c);
    void end_field();
    void drop_sample();

    Field field_ = Field::none;
    std::string input_;
    std::string answer_;
    std::string escape_;  // the start of a sequence
    bool pasting_ = false;
    bool paste_is_whole_field_ = false;
    bool after_return_ = false;
    std::vector<KeyAction> actions_;
};

}  // namespace gavel::cli
