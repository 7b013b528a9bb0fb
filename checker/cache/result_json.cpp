#include "checker/cache/result_json.h"

#include <sodium/utils.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/cache/result_codec.h"
#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

using nlohmann::json;

[[noreturn]] void refuse_result(std::string_view cause) {
    throw JudgeError("malformed result: " + std::string(cause));
}

}  // namespace

json bytes_to_json(std::string_view bytes) {
    const auto is_ascii = [](unsigned char byte) { return byte < 0x80; };
    if (std::ranges::all_of(bytes, is_ascii) || valid_utf8(bytes) == bytes) return std::string(bytes);
    std::string hex(2 * bytes.size() + 1, '\0');
    ::sodium_bin2hex(hex.data(), hex.size(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    hex.pop_back();
    return {{"hex", std::move(hex)}};
}

std::string bytes_from_json(const json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (!value.contains("hex") || !value.at("hex").is_string()) refuse_result("a text is neither a string nor hex");
    const auto& hex = value.at("hex").get_ref<const std::string&>();
    std::string bytes(hex.size() / 2, '\0');
    auto* const start = reinterpret_cast<unsigned char*>(bytes.data());
    if (::sodium_hex2bin(start, bytes.size(), hex.data(), hex.size(), nullptr, nullptr, nullptr) != 0) {
        refuse_result("a text is not hex");
    }
    return bytes;
}

json result_to_json(const TestResult& result) {
    return bytes_to_json(encode_result(result));
}

TestResult result_from_json(const json& value) {
    return decode_result(bytes_from_json(value));
}

}  // namespace gavel
