#include "testgen/strength/suspect.h"

#include "checker/support/hash.h"

namespace gavel::strength {

Suspect::Suspect(Solution& origin, std::size_t mutation)
    : name(origin.path()), solution(&origin), limits(origin.limits), mutation_(mutation) {}

Suspect::Suspect(std::string shown, Program built, const JudgingRules& rules, std::vector<Expectation> must_fail)
    : name(std::move(shown)),
      limits(limits_for(rules, built.language)),
      expectations(std::move(must_fail)),
      program_(std::move(built)) {}

std::string Suspect::key(const Judge& judge) const {
    if (solution == nullptr) return judge.key(**program_, limits);
    Hasher hasher;
    hasher.add(judge.key(solution->program, limits));
    for (const Edit& edit : mutation()->edits) hasher.add(edit.begin).add(edit.end).add(edit.text);
    return hasher.hex();
}

const Program* Suspect::program() {
    const std::lock_guard lock(mutex_);
    if (!program_) program_ = solution->build(mutation_);
    return *program_ ? &**program_ : nullptr;
}

void Suspect::release() {
    if (solution != nullptr) program_.reset();
}

std::optional<Program> Suspect::quick_program() {
    return solution != nullptr && mutation()->can_switch ? solution->switched_to(mutation_) : std::nullopt;
}

Limits Baseline::limits_for_mutant(Limits limits) const {
    using namespace std::chrono_literals;
    limits.cpu = std::min(limits.cpu, 50ms + std::min<Duration>(10 * cpu, 3 * cpu + 200ms));
    return limits;
}

std::optional<Baseline> run_probed(const Judge& judge, Solution& solution, const Case& test) {
    const Program* const probed = solution.probed();
    if (probed == nullptr) return std::nullopt;
    std::string errors;
    const TestResult result = judge.judge(*probed, solution.limits, test, nullptr, &errors);
    if (result.verdict != Verdict::AC) return std::nullopt;
    return Baseline{result.cpu, solution.trace_in(errors), true};
}

Screening screen(const Judge& judge, Suspect& suspect, const Case& test, const Baseline* baseline) {
    using namespace std::chrono_literals;
    std::optional<Program> program =
        baseline != nullptr && baseline->probes_work ? suspect.quick_program() : std::nullopt;
    if (!program && suspect.program() == nullptr) return {Verdict::CE};
    const Limits limits = baseline != nullptr ? baseline->limits_for_mutant(suspect.limits) : suspect.limits;
    std::string errors;
    const TestResult result = judge.judge(program ? *program : *suspect.program(), limits, test, nullptr, &errors);
    Screening screening{result.verdict, result.verdict == Verdict::TLE && limits.cpu < suspect.limits.cpu, false,
                        result.message};
    if (result.verdict != Verdict::AC) return screening;
    const bool strays = program && suspect.solution->trace_in(errors).path != baseline->trace.path;
    screening.came_close = strays || result.cpu > std::max<Duration>(limits.cpu / 2, 20ms);
    return screening;
}

}  // namespace gavel::strength
