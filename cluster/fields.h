#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "checker/sandbox/run.h"
#include "checker/support/error.h"

// Messages are JSON, and no side trusts the other's. Every reader here throws BadMessage.
namespace gavel::cluster {

using nlohmann::json;

class BadMessage : public JudgeError {
public:
    explicit BadMessage(std::string_view cause) : JudgeError("bad message: " + std::string(cause)) {}
};

constexpr unsigned message_version = 1;
constexpr Bytes largest_message = mebibytes(1);

// Adds the version, and checks it. Nesting past 16 levels is refused.
std::string encode(json message);
json decode(std::string_view text, Bytes limit = largest_message);

const json& field(const json& object, const char* key);
const json& list_at(const json& object, const char* key, std::size_t most);
std::uint64_t as_count(const json& value, std::string_view name, std::uint64_t least, std::uint64_t most);
std::uint64_t count_at(const json& object, const char* key, std::uint64_t least = 0, std::uint64_t most = UINT64_MAX);
std::size_t index_at(const json& object, const char* key, std::size_t size);
double number_at(const json& object, const char* key);
bool flag_at(const json& object, const char* key);
Duration duration_at(const json& object, const char* key);
Bytes size_at(const json& object, const char* key);
Isolation isolation_at(const json& object, const char* key);

// Texts may hold any bytes, so they are written with bytes_to_json() and words_to_json().
std::string text_at(const json& object, const char* key);
json words_to_json(const Words& words);
Words words_at(const json& object, const char* key);
// Empty, or relative and with no "..".
std::string file_name_at(const json& object, const char* key);

// Ids and hashes end up in subjects and in file names, so they are nothing but hex digits.
constexpr std::size_t id_length = 16;
constexpr std::size_t hash_length = 64;
bool is_hex(std::string_view text, std::size_t length);
std::string hex_at(const json& object, const char* key, std::size_t length);
std::string random_id();

template <typename Enum>
Enum enum_at(const json& object, const char* key, Enum last) {
    return static_cast<Enum>(count_at(object, key, 0, static_cast<std::uint64_t>(last)));
}

}  // namespace gavel::cluster
