#include "testgen/stress/rig.h"

#include <fmt/core.h>

#include "checker/support/hash.h"

namespace gavel {
namespace {

std::vector<Generator> stress_generators(const Problem& problem) {
    std::vector<Generator> generators;
    for (const GeneratorCall& call : problem.settings.stress) generators.push_back(Generator::of(problem, call));
    if (!generators.empty() || !problem.settings.reference.empty()) return generators;
    for (const PlanStep& step : problem.settings.plan) {
        if (step.generator) generators.push_back(Generator::of(problem, *step.generator));
    }
    std::erase_if(generators, [](const Generator& generator) { return !generator.varies(); });
    return generators;
}

}  // namespace

void CaseSpec::fill_in_from(const Problem& problem) {
    if (generators.empty()) generators = stress_generators(problem);
    if (generators.empty() && problem.settings.reference.empty()) {
        throw InputError(problem.name +
                         " names no generator that takes a seed; give --gen PROGRAM, or add one to gavel.yaml");
    }
    if (generators.empty() && (reference || validator)) {
        throw InputError(problem.name + " has its own boards and answers; --ref and --validator go with --gen");
    }
    if (!generators.empty() && !reference) reference = trusted_solution(problem);
}

Rig::Rig(Engine& engine, const Problem& problem, const CaseSpec& spec, Program solution)
    : solution_(std::move(solution)),
      limits_(limits_for(problem, solution_.language)),
      judge_(engine, problem),
      boards_(spec.reference ? nullptr : Boards::of(problem)) {
    key_ = Hasher()
               .add(solution_.key)
               .add(judge_.key())
               .add(problem.settings.reference)
               .add(spec.seed)
               .add(problem.new_test_options->checker_arguments)
               .add(problem.new_test_options->submission_arguments)
               .add(fmt::format("{} {} {} {}", limits_.cpu.count(), limits_.memory.count, limits_.output.count,
                                limits_.processes))
               .hex();
    if (spec.generators.empty()) {
        if (!boards_) throw InputError(problem.name + " has no generator and no built-in reference");
        source_ = std::make_unique<BoardCases>(boards_, boards_->in_turn(spec.seed, spec.most_cases));
        return;
    }
    validators_ = spec.validator ? std::make_unique<InputValidators>(engine, *spec.validator)
                                 : std::make_unique<InputValidators>(engine, problem);
    for (const std::string& skipped : validators_->skipped()) engine.warn("an input validator is skipped: " + skipped);
    Limits tools = making_limits;
    tools.cpu = spec.tool_time;
    tools.memory = std::max(tools.memory, limits_.memory);
    oracle_ = std::make_unique<Oracle>(engine, problem, judge_, spec.reference, boards_, tools);
    source_ = std::make_unique<GeneratedCases>(CaseTools{engine, *validators_, *oracle_, tools}, spec.generators,
                                               spec.seed, problem.new_test_options);
}

Trial Rig::run(std::uint64_t number) const {
    return run(source_->make(number), number);
}

Trial Rig::run(const Case& test, std::uint64_t number) const {
    Blob output;
    TestResult result = judge_.judge(solution_, limits_, test, &output);
    if (result.verdict == Verdict::JE) throw JudgeError(fmt::format("{}: {}", source_->origin(number), result.message));
    const bool failed = result.verdict != Verdict::AC;
    return {number, test, std::move(result), failed ? output : Blob()};
}

}  // namespace gavel
