#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "checker/language/engine.h"

namespace gavel {

struct LanguageStatus {
    const Language* language = nullptr;
    Path tool;
    std::string trouble;  // with its fix; empty if an empty program builds and runs
};

struct Diagnosis {
    std::vector<LanguageStatus> languages;
    double timing_noise = 0;             // (slowest - fastest) / median, of one task's CPU time
    std::optional<Bytes> stack_ceiling;  // an inherited hard limit that is low enough to change verdicts
};

// `tried` is told how many languages are done.
Diagnosis diagnose(Engine& engine, unsigned jobs, const std::function<void(std::size_t)>& tried);

}  // namespace gavel
