#pragma once

#include <gmpxx.h>

#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>

namespace gavel::ctd {

struct ScriptError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

// A command cannot be carried out: the input does not match it, or it asks for something that has no value.
struct Mismatch : ScriptError {
    using ScriptError::ScriptError;
};

struct OverLimit : ScriptError {
    using ScriptError::ScriptError;
};

// An integer is an mpz_class only if a long cannot hold it. A real is an exact fraction.
using Value = std::variant<long, mpz_class, mpq_class, std::string>;

enum class Op : std::uint8_t {
    literal,
    variable,
    length,
    add,
    subtract,
    multiply,
    divide,
    modulo,
    power,
    // Tests.
    less,
    less_or_equal,
    greater,
    greater_or_equal,
    equal,
    unequal,
    both,
    either,
    negation,
    at_end,
    match,
    unique,
    in_array,
};

inline bool is_integer(const Value& value) {
    return std::holds_alternative<long>(value) || std::holds_alternative<mpz_class>(value);
}

// These throw Mismatch for a value of another type.
mpz_class integer_of(const Value& value);
mpq_class fraction_of(const Value& value);
const std::string& string_of(const Value& value);

Value integer_value(const mpz_class& number);
// From digits with an optional sign. Nothing if there are more than most_digits.
std::optional<Value> read_integer(std::string_view text);
// From a well-formed real. Nothing if it is too great to hold; throws OverLimit if it is too fine.
std::optional<Value> read_real(std::string_view text);

// For the operations from add to power, and from less to unequal. Both throw Mismatch, and the first OverLimit.
Value calculate(Op op, const Value& left, const Value& right);
bool compare(Op op, const Value& left, const Value& right);

// The same for two values only if they are equal.
std::string key_of(const Value& value);
std::string shown(const Value& value);
std::size_t bytes_in(const Value& value);

}  // namespace gavel::ctd
