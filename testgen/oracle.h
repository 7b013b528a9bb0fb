#pragma once

#include <memory>
#include <optional>

#include "testgen/boards.h"

namespace gavel {

// For generators and trusted solutions.
constexpr Limits making_limits{tool_limits.cpu, tool_limits.memory, mebibytes(512), tool_limits.processes};

// The one that gavel.yaml names, or else the package's main solution, or else its first accepted one.
std::optional<Source> trusted_solution(const Problem& problem);

// Knows the answer to an input. Threads share one. The engine and the judge must outlive it.
class Oracle {
public:
    // Asks `solution` if there is one, or else `boards`. With neither, the problem's checker or interactor must know
    // the answers, and they are empty. Throws InputError if nothing knows them, and JudgeError for a compile error.
    Oracle(Engine& engine, const Problem& problem, const Judge& judge, const std::optional<Source>& solution,
           std::shared_ptr<const Boards> boards, const Limits& limits);

    // Throws JudgeError if the reference fails on the input.
    Case solve(const Blob& input, const std::shared_ptr<const TestOptions>& options) const;

private:
    Engine& engine_;
    const Judge& judge_;
    std::optional<Program> solution_;
    std::shared_ptr<const Boards> boards_;
    Limits limits_;
};

}  // namespace gavel
