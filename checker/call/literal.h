#pragma once

#include <string>
#include <string_view>

#include "checker/call/value.h"

namespace gavel {

// Takes JSON values, Python literals and the tokens between them from a text. Blanks and # comments are skipped.
// It throws InputError, with the line and column.
class LiteralParser {
public:
    // A name stands for the literal that `prelude` assigns to it. Both texts must outlive the parser.
    explicit LiteralParser(std::string_view text, std::string_view prelude = {});

    Value value(std::size_t depth = 0);
    bool take(std::string_view token);
    // A name that this token follows, as in "search(" or "k =". Both are taken; if there is none, nothing is.
    std::string take_name_before(std::string_view token);
    bool at_end();
    bool at_new_line();  // or at the end
    [[noreturn]] void fail(std::string_view cause) const;
    [[noreturn]] void fail_to_find(std::string_view what);

private:
    std::string_view rest();
    Value number();
    Value named(std::string_view name, std::size_t depth);
    Value constant(std::string_view name, std::size_t depth);
    Value collection(Value::Kind kind, std::string_view close, std::size_t depth);
    Value quoted(std::string_view prefix);
    void add_escape(Value& value, char quote);
    std::uint32_t code_of(std::size_t digits);

    std::string_view text_;
    std::string_view prelude_;
    std::size_t at_ = 0;
    std::size_t token_end_ = 0;  // of the last value, before any blanks
    std::size_t values_ = 0;
    std::size_t expanded_ = 0;  // the bytes that names have made it read
};

}  // namespace gavel
