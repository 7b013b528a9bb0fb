#pragma once

#include <functional>
#include <optional>
#include <string>

#include "checker/grade/runner.h"

// A reference solution is believed only as far as it agrees with the stored tests. To run out of time or memory is no
// disagreement, as it may be a brute force. These say which test it fails, and throw JudgeError.
namespace gavel {

// Before its answers are stored: any other failure counts, on every test but those that are `excused`.
std::optional<std::string> reference_fails_tests(Engine& engine, const Problem& problem, const Source& reference,
                                                 Store& store, unsigned jobs,
                                                 const std::function<bool(const Test&)>& excused = {});

// Before a solution is judged by it: a wrong answer counts, on the samples, or else on the smallest tests.
std::optional<std::string> reference_fails_samples(Engine& engine, const Problem& problem, const Source& reference,
                                                   Store& store, unsigned jobs);

}  // namespace gavel
