#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "checker/problem/verdict.h"

// A result as JSON that loses nothing, for keeping it or sending it. What users get from --json is cli/report's.
namespace gavel {

// A string if the bytes are valid UTF-8, and {"hex": ...} if not.
nlohmann::json bytes_to_json(std::string_view bytes);
nlohmann::json result_to_json(const TestResult& result);

// These take nothing on trust, and throw JudgeError.
std::string bytes_from_json(const nlohmann::json& value);
TestResult result_from_json(const nlohmann::json& value);

}  // namespace gavel
