#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

#include "checker/grade/batch/results.h"
#include "cli/console.h"

// The objects that the JSON of several commands holds. A command may add fields of its own.
namespace gavel::cli {

template <typename Value>
Json or_null(const std::optional<Value>& value) {
    return value ? Json(*value) : Json();
}

inline Json or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

inline Json or_null(const std::optional<Verdict>& verdict) {
    return verdict ? Json(to_string(*verdict)) : Json();
}

Json test_json(std::string_view name, const TestResult& result);
// With the excerpts that the result holds.
Json failure_json(const TestResult& result);
// With the first MiB of each file.
Json failure_json(const TestResult& result, const Case& test, const Blob& output);
// Null if there is none.
Json explanation_json(const std::optional<Explanation>& explanation);

}  // namespace gavel::cli
