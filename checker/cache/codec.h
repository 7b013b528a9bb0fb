#pragma once

#include <bit>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "checker/support/error.h"
#include "checker/support/fields.h"
#include "checker/support/units.h"

// Any value as bytes, made from its own list of fields. Keys are hashes of these bytes, and the store keeps them.
// A value is a number, an enum, a text, a size, a duration, a struct with GAVEL_FIELDS, or an optional, pair or
// collection of values.
namespace gavel {

template <typename Value>
concept IsOptional = std::same_as<Value, std::optional<typename Value::value_type>>;
template <typename Value>
concept IsPair = std::same_as<Value, std::pair<typename Value::first_type, typename Value::second_type>>;

struct NoStandIns {};

// `StandIns::of(value)` gives what to write in place of a value of a type that it takes.
template <typename StandIns = NoStandIns>
struct Encoder {
    StandIns stand_ins{};
    std::string bytes;

    template <typename Value>
    void add(const Value& value) {
        if constexpr (requires(StandIns each) { each.of(value); }) {
            add(stand_ins.of(value));
        } else if constexpr (std::is_convertible_v<const Value&, std::string_view>) {
            add(std::string_view(value).size());
            bytes += value;
        } else if constexpr (std::same_as<Value, double>) {
            add(std::bit_cast<std::uint64_t>(value));
        } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
            bytes.append(std::to_string(static_cast<std::uint64_t>(value))).push_back(' ');
        } else if constexpr (std::same_as<Value, Duration>) {
            add(value.count());
        } else if constexpr (std::same_as<Value, Bytes>) {
            add(value.count);
        } else if constexpr (HasFields<Value>) {
            for_each_field(value, [this](const char* /*name*/, const auto& field) { this->add(field); });
        } else if constexpr (IsOptional<Value>) {
            add(value.has_value());
            if (value) add(*value);
        } else if constexpr (IsPair<Value>) {
            add(value.first);
            add(value.second);
        } else {
            add(value.size());
            for (const auto& item : value) add(item);
        }
    }
};

// `StandIns::read(decoder, value)` reads a value of a type that it takes, and `check(value)` sees one once it is read.
template <typename StandIns = NoStandIns>
struct Decoder {
    std::string_view rest;
    StandIns stand_ins{};

    [[noreturn]] static void refuse() { throw JudgeError("a stored or received value is malformed"); }

    std::uint64_t number(std::uint64_t most = UINT64_MAX) {
        std::uint64_t value = 0;
        const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
        rest.remove_prefix(static_cast<std::size_t>(end - rest.data()));
        if (error != std::errc() || value > most || !rest.starts_with(' ')) refuse();
        rest.remove_prefix(1);
        return value;
    }

    template <typename Value>
    Value get() {
        Value value{};
        read(value);
        return value;
    }

    template <typename Value>
    void read(Value& value) {
        if constexpr (requires(StandIns each, Decoder self) { each.read(self, value); }) {
            stand_ins.read(*this, value);
        } else if constexpr (std::same_as<Value, std::string>) {
            const std::uint64_t size = number();
            if (size > rest.size()) refuse();
            value = rest.substr(0, size);
            rest.remove_prefix(size);
        } else if constexpr (std::same_as<Value, double>) {
            value = std::bit_cast<double>(number());
        } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
            value = static_cast<Value>(number());
        } else if constexpr (std::same_as<Value, Duration>) {
            value = Duration(number(INT64_MAX));
        } else if constexpr (std::same_as<Value, Bytes>) {
            value = {number()};
        } else if constexpr (HasFields<Value>) {
            for_each_field(value, [this](const char* /*name*/, auto& field) { this->read(field); });
        } else if constexpr (IsOptional<Value>) {
            if (number(1) == 1) read(value.emplace(typename Value::value_type{}));
        } else if constexpr (IsPair<Value>) {
            read(value.first);
            read(value.second);
        } else {
            value.clear();
            for (std::uint64_t left = number(rest.size()); left > 0; --left) read_item(value);
        }
        if constexpr (requires(StandIns each) { each.check(value); }) stand_ins.check(value);
    }

    template <typename Collection>
    void read_item(Collection& collection) {
        if constexpr (requires { typename Collection::mapped_type; }) {
            read(collection[get<typename Collection::key_type>()]);
        } else {
            collection.insert(collection.end(), get<typename Collection::value_type>());
        }
    }
};

template <typename... Values>
std::string encode(const Values&... values) {
    Encoder<> encoder;
    (encoder.add(values), ...);
    return std::move(encoder.bytes);
}

// Throws JudgeError.
template <typename Value, typename StandIns = NoStandIns>
Value decode(std::string_view bytes, StandIns stand_ins = {}) {
    Decoder<StandIns> decoder{bytes, stand_ins};
    auto value = decoder.template get<Value>();
    if (!decoder.rest.empty()) Decoder<>::refuse();
    return value;
}

}  // namespace gavel
