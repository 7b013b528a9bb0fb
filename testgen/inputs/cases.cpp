#include "testgen/inputs/cases.h"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "checker/support/random.h"
#include "testgen/arguments/plain_calls.h"
#include "testgen/arguments/stored_calls.h"
#include "testgen/infer/stored_inputs.h"
#include "testgen/inputs/call_inputs.h"
#include "testgen/inputs/domains.h"
#include "testgen/inputs/guessed_inputs.h"
#include "testgen/inputs/inferred_inputs.h"
#include "testgen/inputs/widened_inputs.h"
#include "testgen/inputs/wording.h"
#include "testgen/tools/spec_source.h"

namespace gavel {
namespace {

std::vector<Generator> stress_generators(const Problem& problem) {
    std::vector<Generator> generators;
    generators.reserve(problem.settings.stress.size());
    for (const GeneratorCall& call : problem.settings.stress) generators.push_back(generator_of(problem, call));
    if (!generators.empty() || !problem.settings.reference.empty()) return generators;
    for (const PlanStep& step : problem.settings.plan) {
        if (step.generator) generators.push_back(generator_of(problem, *step.generator));
    }
    std::erase_if(generators, std::not_fn(takes_a_seed));
    return generators;
}

std::shared_ptr<const InputValidators> validators_of(Engine& engine, const Problem& problem) {
    auto validators = std::make_shared<const InputValidators>(engine, problem);
    for (const std::string& skipped : validators->skipped()) engine.warn("an input validator is skipped: " + skipped);
    return validators;
}

void require_answers(const Problem& problem, bool has_reference) {
    if (!nothing_knows_answers(problem, has_reference)) return;
    throw InputError(fmt::format(
        "nothing knows the answers of {}; name a trusted program as \"solution\" in gavel.yaml", problem.name));
}

// For tests that will be stored, the built-in solver is proved first. Only inputs with no problem may lack answers.
std::shared_ptr<const AnswerMaker> proven_answers(Engine& engine, const Problem& problem, const PlanSources& sources,
                                                  const std::shared_ptr<const Boards>& boards) {
    require_inputs_as_tests(problem);
    const std::optional<Source> solution = sources.reference ? sources.reference : reference_solution(problem);
    if (!problem.root.empty()) require_answers(problem, solution || boards);
    if (boards) boards->prove();
    return std::make_shared<const AnswerMaker>(engine, problem, solution, boards, making_limits);
}

SpecText spec_to_draw_from(const Problem& problem, const std::optional<SpecText>& given, std::string_view asking) {
    const std::optional<SpecText> text = given ? given : package_spec(problem);
    if (!text)
        throw InputError(
            fmt::format("{} needs a spec: give --spec, or write input.spec in the problem's folder", asking));
    return *text;
}

void use_boards(Cases& cases, const std::shared_ptr<const Boards>& boards, Ranks order, std::uint64_t seed,
                const InputFilter& filter) {
    cases.inputs = std::make_shared<BoardInputs>(boards, std::move(order), seed, filter);
    cases.boards = boards;
    cases.classes = boards->class_names();
    cases.noun = "board";
}

void use_generators(Cases& cases, Engine& engine, const std::vector<Generator>& generators, std::uint64_t seed,
                    const Limits& limits, const InputFilter& filter) {
    cases.inputs = std::make_shared<GeneratedInputs>(engine, generators, seed, limits, filter, cases.boards);
    for (const Generator& generator : generators) cases.classes.push_back(call_text(generator));
}

Words spec_classes() {
    return {"small", "medium", "full size", "varied from a test"};
}

// It takes turns with the generators, if the cases have some.
void use_spec(Cases& cases, Engine& engine, const Problem& problem, const SpecText& text,
              const spec::Narrowing& narrowing, SpecInputs::Setting setting, const TupleDepths& tuples = {}) {
    if (is_script(text)) {
        auto with_script = std::make_shared<InputValidators>(*setting.filter.validators);
        with_script->add(text);
        setting.filter.validators = std::move(with_script);
    }
    const SharedCalls calls = calls_for(text, problem.rules.function, tuples);
    const SharedInputs drawn = inputs_of_spec(spec_for_drawing(calls ? calls->text() : text, narrowing, engine.warn),
                                              std::move(setting), calls);
    cases.inputs =
        cases.inputs ? std::make_shared<AlternatingInputs>(cases.inputs, cases.classes.size(), drawn) : drawn;
    for (const std::string& name : spec_classes()) cases.classes.push_back(name);
    cases.boards = nullptr;
}

// Null if the stored tests have nothing to go by.
std::shared_ptr<const GuessedInputs> guesses_from(const Problem& problem, const std::vector<infer::StoredInput>& stored,
                                                  std::uint64_t seed, const InputFilter& filter) {
    const auto& function = problem.rules.function;
    const auto notation = function ? arguments::notation_of(stored, signature_of(*function)) : nullptr;
    if (function && !notation) return nullptr;
    std::vector<infer::Sample> samples;
    samples.reserve(stored.size());
    for (const infer::StoredInput& input : stored) samples.emplace_back(input.read());
    if (std::ranges::none_of(samples, [](const infer::Sample& each) { return each.has_tokens_from(0); }))
        return nullptr;
    if (!filter.is_complete()) return std::make_shared<const GuessedInputs>(samples, seed, filter, notation);
    return std::make_shared<const GuessedInputs>(samples, seed, InputFilter(), notation, infer::Orders::may_break);
}

// `to_widen` is empty if the inputs are to keep to the draft.
void use_stored_tests(Cases& cases, const Problem& problem, const std::vector<infer::StoredInput>& to_widen,
                      Guessing guessing, const SpecInputs::Setting& setting, const TupleDepths& tuples) {
    const auto guesses = guesses_from(problem, to_widen, setting.seed, setting.filter);
    Inferred inferred{.is_guess = !setting.filter.is_complete(), .widens = guesses != nullptr};
    if (guesses && inferred.is_guess) {
        cases.inputs = guesses;
        cases.guesses = std::make_shared<GuessedAnswers>(guesses);
        inferred.draft = guesses->draft();
    } else {
        cases.inputs = inferred_inputs(problem, setting, tuples, guessing == Guessing::by_steps, inferred.draft);
        if (guesses) cases.inputs = widened_inputs(cases.inputs, guesses, setting.filter);
    }
    cases.inferred = std::move(inferred);
    cases.classes = guesses                  ? GuessedInputs::class_names()
                    : problem.rules.function ? spec_classes()
                                             : Words{"like the stored tests"};
    cases.boards = nullptr;
}

// A reference may never end on an invalid guess, so it gets only some times what it needs for the stored tests.
Duration time_for_a_guess(const AnswerMaker& answers, const Cases& cases,
                          const std::vector<infer::StoredInput>& stored) {
    constexpr std::size_t most_timed = 3;
    Duration time = std::chrono::milliseconds(250);
    for (std::size_t at = 0; at < std::min(stored.size(), most_timed); ++at) {
        const Blob input = Blob::of(stored[stored.size() - 1 - at].read());
        const Clock::time_point start = Clock::now();
        try {
            answers.solve(input, cases.options);
        } catch (const ReferenceFailed&) {
            continue;  // a brute force need not manage the largest
        }
        time = std::max<Duration>(time, 10 * since(start));
    }
    return time;
}

}  // namespace

Case Cases::answer(const Blob& input, bool sparingly, Unanswered* why) const {
    Unanswered found{"nothing knows the answers; give --ref PROGRAM"};
    Case test = guesses ? guesses->solve(*answers, {input, {}, options}, found)
                : reach ? reach->solve(*answers, {input, {}, options}, sparingly, found)
                        : answers->solve(input, options);
    if (why != nullptr && !test.answered) *why = std::move(found);
    return test;
}

Case Cases::make(std::uint64_t number, Unanswered* why) const {
    try {
        return answer(inputs->make(number), true, why);
    } catch (const JudgeError& error) {
        throw JudgeError(
            fmt::format("seed {} ({}): {}", inputs->origin(number).seed, origin_text(*this, number), error.what()));
    }
}

void CaseSources::fill_in_from(const Problem& problem) {
    require_inputs_as_tests(problem);
    require_a_usual_test(problem);
    if (const auto& function = problem.rules.function)
        tuples = arguments::tuples_in(infer::some_of(infer::stored_inputs(problem)), signature_of(*function));
    const bool has_boards = !problem.settings.reference.empty();
    if (generators.empty() && !spec && where.empty()) {
        if (!list_all || has_boards) generators = stress_generators(problem);
        if (!has_boards) spec = package_spec(problem);
    }
    if (!where.empty()) spec = spec_to_draw_from(problem, spec, "--where");
    if (list_all && (!generators.empty() || (!spec && !has_boards))) {
        throw InputError(
            "--exhaustive needs a list of all inputs, which a spec, swapgame and puzzle have, and no generator");
    }
    from_tests = generators.empty() && !spec && !has_boards && problem.tests.size() > problem.missing_inputs.size();
    if (from_tests && nothing_knows_answers(problem, reference || reference_solution(problem))) {
        throw InputError(problem.name + " has no accepted solution to give the answers; give --ref PROGRAM");
    }
    if (generators.empty() && !spec && !from_tests) {
        if (!has_boards) {
            throw InputError(
                problem.name +
                " names no generator that takes a seed; give --gen PROGRAM or --spec SPEC, or add one to gavel.yaml");
        }
        if (!reference && !validator) return;
        throw InputError(problem.name +
                         " has its own boards and answers; --ref and --validator go with --gen or --spec");
    }
    if (!reference) reference = reference_solution(problem);
    if (!spec) require_answers(problem, reference || has_boards);
}

Limits CaseSources::tool_limits(const Problem& problem) const {
    Limits limits = making_limits;
    limits.cpu = tool_time;
    limits.memory = std::max(limits.memory, problem.rules.limits.memory);
    return limits;
}

Cases stress_cases(Engine& engine, const Problem& problem, const CaseSources& sources, Guessing guessing) {
    Limits limits = sources.tool_limits(problem);
    const auto boards = sources.reference ? nullptr : Boards::of(problem);
    const bool has_own_inputs = sources.spec || sources.from_tests || !sources.generators.empty();
    InputFilter filter{.like = {.options = problem.new_test_options}};
    Cases cases{.options = problem.new_test_options, .boards = boards};
    if (has_own_inputs) {
        filter.validators = sources.validator ? std::make_shared<const InputValidators>(engine, *sources.validator)
                                              : validators_of(engine, problem);
    } else if (boards) {
        use_boards(cases, boards, boards->in_turn(sources.seed, sources.most_cases), sources.seed, filter);
    } else {
        throw InputError(problem.name + " has no generator and no built-in reference");
    }
    using Order = SpecInputs::Order;
    const Order order = sources.list_all ? Order::listed : sources.extreme ? Order::extreme : Order::growing;
    const SpecInputs::Setting setting{.seed = sources.seed, .order = order, .filter = filter};
    if (!sources.generators.empty()) use_generators(cases, engine, sources.generators, sources.seed, limits, filter);
    if (sources.spec) use_spec(cases, engine, problem, *sources.spec, {"", sources.where}, setting, sources.tuples);
    const bool may_widen = sources.from_tests && guessing == Guessing::by_steps && !sources.extreme;
    const auto stored = may_widen ? infer::some_of(infer::stored_inputs(problem)) : std::vector<infer::StoredInput>();
    if (sources.from_tests) use_stored_tests(cases, problem, stored, guessing, setting, sources.tuples);
    if (cases.inputs->grows() && sources.reference) {
        cases.reach = std::make_shared<ReferenceReach>(sources.patient, problem.rules.function.has_value());
        limits.cpu = sources.reach_time.value_or(limits.cpu);
    }
    // The two are the same if the user has set them.
    if (cases.guesses && sources.reference && limits.cpu != sources.tool_time) {
        const AnswerMaker patient(engine, problem, sources.reference, boards, limits);
        limits.cpu = std::min(limits.cpu, time_for_a_guess(patient, cases, stored));
    }
    cases.answers = std::make_shared<const AnswerMaker>(engine, problem, sources.reference, boards, limits);
    return cases;
}

std::vector<Cases> planned_cases(Engine& engine, const Problem& problem, const PlanSources& sources,
                                 std::uint64_t seed) {
    const std::vector<PlanStep>& steps = problem.settings.plan;
    const auto boards = Boards::of(problem);
    const auto validators = validators_of(engine, problem);
    const auto answers = proven_answers(engine, problem, sources, boards);
    const std::vector<Ranks> drawn = boards ? draw_boards(*boards, steps, seed) : std::vector<Ranks>{};
    std::vector<Cases> all;
    for (const PlanStep& step : steps) {
        const InputFilter filter{validators, new_test(problem, step)};
        Cases cases{nullptr, answers, filter.like.options};
        // Leaves room for a million cases below 2^31, so that a generator can keep its seed in an int.
        const std::uint64_t first_seed = Random(seed, step.name).next() >> 34U;
        if (step.generator) {
            use_generators(cases, engine, {generator_of(problem, *step.generator)}, first_seed, making_limits, filter);
        } else if (!step.input.empty()) {
            cases.inputs = std::make_shared<FileInput>(problem.root / step.input, filter);
            cases.classes = {problem.root / step.input};
        } else if (step.draws_from_spec()) {
            in_context(step.place, [&] {
                Words where = step.where;
                where.insert(where.end(), sources.where.begin(), sources.where.end());
                const auto look = step.shape.empty() ? std::nullopt : std::optional(spec::look_named(step.shape));
                use_spec(cases, engine, problem, spec_to_draw_from(problem, sources.spec, "\"draw: spec\""),
                         {step.group, where, true}, {first_seed, SpecInputs::Order::planned, look, filter});
            });
        } else if (boards) {
            use_boards(cases, boards, drawn[all.size()], seed, filter);
        } else {
            throw InputError(step.place +
                             ": \"draw\" needs a built-in \"reference\"; use \"generator\", or \"draw: spec\"");
        }
        all.push_back(std::move(cases));
    }
    return all;
}

std::optional<Cases> unplanned_cases(Engine& engine, const Problem& problem, const PlanSources& sources,
                                     std::uint64_t seed, std::uint64_t count) {
    const auto boards = Boards::of(problem);
    const bool from_spec = sources.spec || !sources.where.empty() || (!boards && problem.settings.plan.empty());
    if (!boards && !from_spec) return std::nullopt;
    Cases cases{nullptr, proven_answers(engine, problem, sources, boards), problem.new_test_options};
    const InputFilter filter{validators_of(engine, problem), {.options = cases.options}};
    if (from_spec) {
        use_spec(cases, engine, problem, spec_to_draw_from(problem, sources.spec, "--where"), {"", sources.where},
                 {.seed = seed, .order = SpecInputs::Order::spread, .filter = filter, .count = count});
    } else if (count <= reference::board_count) {
        use_boards(cases, boards, boards->in_turn(seed, count), seed, filter);
    } else {
        throw InputError(fmt::format("--count: {} has only {}", problem.name, plural(reference::board_count, "board")));
    }
    return cases;
}

}  // namespace gavel
