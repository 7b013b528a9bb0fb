#pragma once

#include "checker/language/engine.h"
#include "checker/problem/problem.h"

namespace gavel {

// For every generator and reference solution.
constexpr Limits making_limits{tool_limits.cpu, tool_limits.memory, mebibytes(512), tool_limits.processes,
                               tool_limits.idle};

Generator generator_of(const Problem& problem, const GeneratorCall& call);
// Whether its arguments change from case to case.
bool takes_a_seed(const Generator& generator);
// "gen.py 17 5"
std::string call_text(const Generator& generator);

// `program` is the generator's build, and the arguments are passed as they are.
// Throws JudgeError, which calls it `name`, or else by its file.
Blob run_generator(Engine& engine, const Program& program, const Generator& generator, const Limits& limits,
                   const std::string& name = {});

}  // namespace gavel
