#pragma once

#include <optional>
#include <string>

#include "checker/call/value.h"
#include "checker/compare/tokens.h"

namespace gavel {

// Absolute or relative, for a float that is expected, unless the problem states a tolerance.
constexpr double default_float_tolerance = 1e-6;

// Nothing if the result is right. If not, where they part, as in "[2] is 5, expected 4"; that is empty if the two
// values say it all. With `any_order`, the items of the outermost list may come in any order.
std::optional<std::string> compare_values(const Value& result, const Value& expected,
                                          const CompareOptions& options = {}, bool any_order = false);

}  // namespace gavel
