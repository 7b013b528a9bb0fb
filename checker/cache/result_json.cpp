#include "checker/cache/result_json.h"

#include <sodium/utils.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

using nlohmann::json;

[[noreturn]] void refuse_result(std::string_view cause) {
    throw JudgeError("malformed result: " + std::string(cause));
}

std::uint64_t count_in(const json& object, const char* key) {
    const json& value = object.at(key);
    if (!value.is_number_integer() || value.get<std::int64_t>() < 0) refuse_result(std::string(key) + " is no count");
    return value.get<std::uint64_t>();
}

std::string bytes_in(const json& object, const char* key) {
    return object.contains(key) ? bytes_from_json(object.at(key)) : "";
}

std::optional<double> number_in(const json& object, const char* key) {
    return object.contains(key) ? std::optional(object.at(key).get<double>()) : std::nullopt;
}

json excerpt_to_json(const Excerpt& excerpt) {
    json value;
    value["text"] = bytes_to_json(excerpt.text);
    value["offset"] = excerpt.offset;
    value["size"] = excerpt.file_size.count;
    if (excerpt.mark) value["mark"] = *excerpt.mark;
    return value;
}

Excerpt excerpt_from_json(const json& value) {
    Excerpt excerpt{bytes_in(value, "text"), count_in(value, "offset"), {count_in(value, "size")}};
    if (value.contains("mark")) excerpt.mark = count_in(value, "mark");
    return excerpt;
}

TestResult read_result(const json& value) {
    const auto verdict = parse_verdict(value.at("verdict").get<std::string>());
    if (!verdict) refuse_result("unknown verdict");
    TestResult result{.verdict = *verdict,
                      .cpu = Duration(count_in(value, "cpu_us")),
                      .wall = Duration(count_in(value, "wall_us")),
                      .memory = {count_in(value, "memory")},
                      .borderline = value.value("borderline", false),
                      .message = bytes_in(value, "message"),
                      .team_message = bytes_in(value, "team_message"),
                      .score = number_in(value, "score"),
                      .multiplier = number_in(value, "multiplier"),
                      .idle = value.value("idle", false)};
    if (value.contains("evidence")) {
        const json& evidence = value.at("evidence");
        result.evidence =
            Evidence{excerpt_from_json(evidence.at("input")),    excerpt_from_json(evidence.at("expected")),
                     excerpt_from_json(evidence.at("received")), bytes_in(evidence, "errors"),
                     bytes_in(evidence, "transcript"),           evidence.value("interactive", false)};
        for (const json& word : evidence.value("arguments", json::array())) {
            result.evidence->arguments.push_back(bytes_from_json(word));
        }
    }
    return result;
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
    json value;
    value["verdict"] = to_string(result.verdict);
    value["cpu_us"] = result.cpu.count();
    value["wall_us"] = result.wall.count();
    value["memory"] = result.memory.count;
    if (result.borderline) value["borderline"] = true;
    if (result.idle) value["idle"] = true;
    if (!result.message.empty()) value["message"] = bytes_to_json(result.message);
    if (!result.team_message.empty()) value["team_message"] = bytes_to_json(result.team_message);
    if (result.score) value["score"] = *result.score;
    if (result.multiplier) value["multiplier"] = *result.multiplier;
    if (result.evidence) {
        json& evidence = value["evidence"];
        evidence["input"] = excerpt_to_json(result.evidence->input);
        evidence["expected"] = excerpt_to_json(result.evidence->expected);
        evidence["received"] = excerpt_to_json(result.evidence->received);
        evidence["errors"] = bytes_to_json(result.evidence->errors);
        evidence["transcript"] = bytes_to_json(result.evidence->transcript);
        if (result.evidence->interactive) evidence["interactive"] = true;
        for (const std::string& word : result.evidence->arguments) evidence["arguments"].push_back(bytes_to_json(word));
    }
    return value;
}

TestResult result_from_json(const json& value) {
    try {
        return read_result(value);
    } catch (const json::exception& error) {
        refuse_result(error.what());
    }
}

std::string encode_result(const TestResult& result) {
    return result_to_json(result).dump();
}

TestResult decode_result(std::string_view text) {
    return result_from_json(json::parse(text, nullptr, false));
}

}  // namespace gavel
