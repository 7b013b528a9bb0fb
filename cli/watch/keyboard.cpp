#include "cli/watch/keyboard.h"

#include <utility>

#include "checker/support/text.h"
#include "cli/report/evidence_text.h"

namespace gavel::cli {
namespace {

constexpr char escape_key = '\x1b';
constexpr char control_d = '\x04';
constexpr char control_z = '\x1a';
constexpr std::string_view paste_start = "\x1b[200~";
constexpr std::string_view paste_end = "\x1b[201~";

// From a terminal that does not mark a paste. Taken for keys, a "q" in it would end the program.
bool looks_pasted(std::string_view bytes) {
    return trim(bytes).size() > 1 && bytes.find_first_of("\r\n") != std::string_view::npos &&
           bytes.find(escape_key) == std::string_view::npos;
}

}  // namespace

std::vector<KeyAction> Keyboard::feed(std::string_view bytes) {
    if (field_ == Field::none && escape_.empty() && looks_pasted(bytes)) field_ = Field::input;
    for (const char c : bytes) {
        if (c == escape_key || !escape_.empty()) {
            take_escape(c);
        } else {
            field_ == Field::none ? take_key(c) : take_text(c);
        }
    }
    if (escape_.size() == 1 && !pasting_) {
        escape_.clear();
        drop_sample();
    }
    return std::exchange(actions_, {});
}

void Keyboard::take_escape(char c) {
    constexpr std::size_t longest = 16;
    if (c == escape_key) escape_.clear();
    escape_ += c;
    const bool goes_on = escape_.size() <= 2 ? c == escape_key || c == '[' || c == 'O' : c < '@';
    if (goes_on && escape_.size() < longest) return;
    const std::string sequence = std::exchange(escape_, "");
    if (sequence == paste_start) {
        if (field_ == Field::none) field_ = Field::input;
        pasting_ = true;
        paste_is_whole_field_ = text().empty();
    } else if (sequence == paste_end && std::exchange(pasting_, false) && paste_is_whole_field_) {
        end_field();
    }
}

void Keyboard::take_key(char c) {
    using Kind = KeyAction::Kind;
    if (c == 'p') field_ = Field::input;
    if (c == 'q') actions_.push_back({Kind::quit});
    if (c == 'r') actions_.push_back({Kind::run_again});
    if (c == 'n') actions_.push_back({Kind::next_problem});
    if (c == control_z) actions_.push_back({Kind::suspend});
}

void Keyboard::take_text(char c) {
    if (std::exchange(after_return_, c == '\r') && c == '\n') return;
    if (c == '\r') c = '\n';
    if (!pasting_) {
        if (c == control_d || (c == '\n' && field_ == Field::answer && answer_.empty())) return end_field();
        if (c == '\x7f' || c == '\b')
            return text().resize(text().empty() ? 0 : character_start(text(), text().size() - 1));
        if (c == '\n' && text().empty()) return;
        if (c >= '\0' && c < ' ' && c != '\n' && c != '\t') return;
    }
    if (text().size() <= largest_paste.count) text() += c;
}

void Keyboard::end_field() {
    if (text().size() > largest_paste.count) {
        actions_.push_back({KeyAction::Kind::paste_too_large});
        return drop_sample();
    }
    if (!text().empty() && !text().ends_with('\n')) text() += '\n';
    if (field_ == Field::input && !input_.empty()) {
        field_ = Field::answer;
        return;
    }
    if (field_ == Field::answer) {
        actions_.push_back(
            {KeyAction::Kind::add_sample, input_, answer_.empty() ? std::nullopt : std::optional(answer_)});
    }
    drop_sample();
}

void Keyboard::drop_sample() {
    field_ = Field::none;
    input_.clear();
    answer_.clear();
}

std::string Keyboard::entered() const {
    return format_tail_of_whole("input", input_, 8) + format_tail_of_whole("answer", answer_, 8);
}

std::string_view Keyboard::prompt() const {
    if (field_ == Field::none) return "";
    return field_ == Field::input ? "Paste the input, or type it and press Ctrl-D. Esc cancels."
                                  : "Paste the answer, or type it and press Ctrl-D. Enter for none. Esc cancels.";
}

}  // namespace gavel::cli
