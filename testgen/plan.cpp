#include "testgen/plan.h"

#include <fmt/core.h>

#include <algorithm>

#include "testgen/draw.h"
#include "testgen/random.h"

namespace gavel {
namespace {

// Leaves room for a million cases below 2^31, so that a generator can keep its seed in an int.
std::uint64_t first_seed_of(const PlanStep& step, std::uint64_t seed) {
    return Random(seed, step.name).next() >> 34U;
}

std::shared_ptr<const TestOptions> options_of(const Problem& problem, const PlanStep& step) {
    const std::string folder = "secret/" + step.group + '/';
    const auto sibling =
        std::ranges::find_if(problem.tests, [&](const Test& test) { return test.name.starts_with(folder); });
    return sibling != problem.tests.end() ? sibling->options : problem.new_test_options;
}

// Boards need no validator to be made, but a package's own may be stricter than the reference.
class ValidatedBoards : public BoardCases {
public:
    ValidatedBoards(std::shared_ptr<const Boards> boards, Ranks ranks, const InputValidators& validators)
        : BoardCases(std::move(boards), std::move(ranks)), validators_(validators) {}

    Case make(std::uint64_t number) const override {
        Case test = BoardCases::make(number);
        if (const auto reason = validators_.reject(test.input)) throw JudgeError("the board is invalid: " + *reason);
        return test;
    }

private:
    const InputValidators& validators_;
};

const Problem& with_a_plan(const Problem& problem, const PlanOptions& options) {
    if (!problem.settings.plan.empty() || (options.count && !problem.settings.reference.empty())) return problem;
    throw InputError(fmt::format("{} has no test plan; give {} a \"plan\" such as the one that gavel new writes",
                                 problem.name, (problem.root / "gavel.yaml").string()));
}

}  // namespace

Plan::Plan(Engine& engine, const Problem& problem, const PlanOptions& options)
    : engine_(engine),
      problem_(with_a_plan(problem, options)),
      seed_(options.seed.value_or(problem.settings.seed)),
      flat_(options.flat),
      boards_(Boards::of(problem)),
      judge_(engine, problem),
      validators_(engine, problem),
      oracle_(engine, problem, judge_, trusted_solution(problem), boards_, making_limits) {
    for (const std::string& skipped : validators_.skipped()) engine.warn("an input validator is skipped: " + skipped);
    if (problem.validators.empty())
        engine.warn(problem.name + " has no input validator, so the inputs are not checked");
    if (!options.count) {
        follow_plan();
    } else if (boards_) {
        rotate_boards(*options.count);
    } else {
        rotate_generators(*options.count);
    }
    if (boards_) boards_->prove();
}

// One for each step.
std::vector<const CaseSource*> Plan::make_sources(const std::vector<Ranks>& drawn) {
    const CaseTools tools{engine_, validators_, oracle_, making_limits};
    std::vector<const CaseSource*> sources;
    for (const PlanStep& step : problem_.settings.plan) {
        if (step.generator) {
            const std::vector<Generator> generator{Generator::of(problem_, *step.generator)};
            sources_.push_back(std::make_unique<GeneratedCases>(tools, generator, first_seed_of(step, seed_),
                                                                options_of(problem_, step)));
        } else if (boards_) {
            sources_.push_back(std::make_unique<ValidatedBoards>(boards_, drawn[sources.size()], validators_));
        } else {
            throw InputError(step.place + ": \"draw\" needs a built-in \"reference\"; use \"generator\"");
        }
        sources.push_back(sources_.back().get());
    }
    return sources;
}

void Plan::add(const PlanStep& step, const CaseSource* source, std::uint64_t number, std::uint64_t total) {
    const std::string folder = flat_ || step.group.empty() ? "" : step.group + '/';
    const std::size_t digits = std::max<std::size_t>(std::to_string(total).size(), 2);
    cases_.push_back({fmt::format("{}{:0{}}-{}", folder, cases_.size() + 1, digits, step.name), source, number});
}

void Plan::follow_plan() {
    const std::vector<PlanStep>& steps = problem_.settings.plan;
    const auto sources = make_sources(boards_ ? draw_boards(*boards_, steps, seed_) : std::vector<Ranks>{});
    std::uint64_t total = 0;
    for (const PlanStep& step : steps) total += step.count;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        for (std::uint64_t number = 0; number < steps[at].count; ++number) add(steps[at], sources[at], number, total);
    }
}

void Plan::rotate_boards(std::uint64_t count) {
    if (count > reference::board_count) {
        throw InputError(
            fmt::format("--count: {} has only {}", problem_.name, plural(reference::board_count, "board")));
    }
    const Ranks ranks = boards_->in_turn(seed_, count);
    sources_.push_back(std::make_unique<ValidatedBoards>(boards_, ranks, validators_));
    for (std::uint64_t number = 0; number < count; ++number) {
        const int distance = boards_->table().distance(ranks[number]);
        add({.name = distance < 0 ? "unsolvable" : fmt::format("distance-{}", distance)}, sources_.back().get(), number,
            count);
    }
}

void Plan::rotate_generators(std::uint64_t count) {
    const std::vector<PlanStep>& steps = problem_.settings.plan;
    const auto sources = make_sources({});
    std::vector<std::size_t> varying;
    for (std::size_t at = 0; at < steps.size(); ++at) {
        if (Generator::of(problem_, *steps[at].generator).varies()) varying.push_back(at);
    }
    if (varying.empty()) throw InputError("--count: no generator of the plan takes {seed} or {index}");
    for (std::uint64_t turn = 0; turn < count; ++turn) {
        const std::size_t at = varying[turn % varying.size()];
        add(steps[at], sources[at], turn / varying.size(), count);
    }
}

Case Plan::make(std::size_t index) const {
    const Planned& planned = cases_[index];
    return in_context(planned.name, [&] {
        Case test = planned.source->make(planned.number);
        const bool checkable = !problem_.checkers.empty() && !problem_.interactor && problem_.passes == 1;
        if (!checkable || test.answer.size() == Bytes{}) return test;
        const TestResult checked = judge_.check(test, test.answer);
        if (checked.verdict != Verdict::AC)
            throw JudgeError("the checker rejects the answer itself: " + checked.message);
        return test;
    });
}

}  // namespace gavel
