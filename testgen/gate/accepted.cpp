#include "testgen/gate/accepted.h"

#include <fmt/core.h>

#include "checker/grade/build_submission.h"
#include "checker/support/parallel.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"

namespace gavel {

AcceptedSolutions::AcceptedSolutions(Engine& engine, const Problem& problem, Store* store, unsigned jobs)
    : engine_(engine), problem_(problem), store_(store), rules_(problem.rules) {
    rules_.sanitize = false;
    std::vector<Source> sources;
    const std::optional<Source> main = reference_solution(problem);
    if (main) sources.push_back(*main);
    for (const Example& example : problem.examples) {
        if (example.is_solution() && (!main || main->path != example.source.path)) sources.push_back(example.source);
    }
    std::vector<ExampleBuild> builds(sources.size());
    parallel_for(jobs, sources.size(),
                 [&](std::size_t at) { builds[at] = build_example(engine, rules_, sources[at]); });
    for (std::size_t at = 0; at < sources.size(); ++at) {
        const ExampleBuild& build = builds[at];
        if (build.program) {
            programs_.emplace_back(sources[at].path, *build.program);
        } else {
            engine.warn(fmt::format("{} is not tried on the new tests: {}",
                                    sources[at].path.lexically_relative(problem.root).string(),
                                    build.skipped.empty() ? "it does not compile" : build.skipped));
        }
    }
    if (programs_.empty() && !sources.empty())
        throw JudgeError("no accepted solution of " + problem.name + " can be built here, to try a new test");
}

TestResult AcceptedSolutions::run(const Program& program, const Limits& limits, const Case& test) const {
    const Problem alone{.tests = {{.options = test.options, .in_memory = std::make_shared<const Case>(test)}},
                        .rules = rules_};
    const auto is_accepted = [](const TestResult& known, const Test&) { return known.verdict == Verdict::AC; };
    return Runner(engine_, alone, store_, 1).run_test({.program = program, .limits = limits, .trust = is_accepted}, 0);
}

std::optional<std::string> AcceptedSolutions::failure(const Case& test, const std::optional<Limits>& limits,
                                                      const Path& except) const {
    for (const auto& [path, program] : programs_) {
        if (path == except) continue;
        const Limits allowed = limits.value_or(limits_for(rules_, program.language));
        TestResult result = run(program, allowed, test);
        if (result.verdict == Verdict::TLE && !limits) result = run(program, allowed, test);  // may be noise
        if (result.verdict == Verdict::AC) continue;
        return fmt::format("{} gets {} on it: {}", path.lexically_relative(problem_.root).string(),
                           to_string(result.verdict), result.message);
    }
    return std::nullopt;
}

std::optional<TestResult> AcceptedSolutions::main_result(const Case& test) const {
    if (programs_.empty()) return std::nullopt;
    return run(programs_.front().second, making_limits, test);
}

}  // namespace gavel
