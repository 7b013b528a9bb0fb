#include "workflow/stress.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "checker/explain/explain.h"
#include "checker/grade/build_submission.h"
#include "checker/grade/key.h"
#include "testgen/gate/gate.h"
#include "testgen/gate/reference.h"
#include "testgen/infer/shape.h"
#include "testgen/inputs/wording.h"
#include "testgen/stress/guide.h"
#include "workflow/checker_trial.h"
#include "workflow/saved_findings.h"

namespace gavel {
namespace {

CaseSources sources_for(const StressJob& job, const Workspace& workspace) {
    const Problem& problem = workspace.problem();
    CaseSources sources = sources_in(workspace, job.sources, job.tool_time);
    if (job.search.cases && !job.search.exhaustive) sources.most_cases = *job.search.cases;
    sources.patient = job.search.cases && !job.default_effort;
    sources.list_all = job.search.exhaustive;
    sources.extreme = job.search.worst.has_value();
    // A brute force that cannot answer the full size must leave time for the search.
    if (job.search.worst && job.search.duration && !job.tool_time) {
        const Duration share = std::max<Duration>(*job.search.duration / 8, std::chrono::milliseconds(300));
        sources.reach_time = std::min(sources.reach_time.value_or(share), share);
    }
    sources.fill_in_from(problem);
    return sources;
}

// A spec or the boards say all that there is to say of an input's shape. A validator may say less.
bool takes_shape_from_tests(const Problem& problem, const CaseSources& sources, const Cases& cases) {
    return cases.inputs->has_validator() && !sources.spec && !problem.spec && !cases.boards;
}

// Shrinking keeps the shape of what a generator made. Any other input has only the stored tests to go by.
void require_known_shape(const StressReport& report, const Blob& input) {
    const bool is_generated = !report.inferred && !(report.result.finding && report.result.finding->is_varied);
    const infer::ShapeCheck fits = is_generated ? nullptr : infer::shape_of(*report.solution.problem);
    if (fits && !fits(input))
        throw InputError("its lines and counts are not those of the stored tests; does the validator check them?");
}

FoundCase as_found(const Cases& cases, const CaseResult& tried) {
    if (!cases.inferred || !cases.inferred->is_guess) return {tried.test};
    return {tried.test, notes_on(cases, tried.test.input, tried.number).assumed};
}

// A finding that cannot be saved or added is still shown.
void keep_case(const StressJob& job, const CaseSources& sources, const Cases& cases, const Gate* gate,
               const CaseResult& shown, const CaseResult& original, const Warn& warn, StressReport& report) {
    const Verdict verdict = shown.result.verdict;
    const bool is_shrunk = !is_same_input(shown.test.input, original.test.input);
    try {
        const FoundCase first = as_found(cases, original);
        report.notes.saved = save_finding(job, verdict == Verdict::AC ? "worst" : lower_case(to_string(verdict)),
                                          as_found(cases, shown), is_shrunk ? &first : nullptr, warn);
    } catch (const std::runtime_error& error) {
        warn(fmt::format("the case is not saved: {}", error.what()));
    }
    if (gate == nullptr) return;
    try {
        if (report.result.interrupted) throw InputError("the run was interrupted");
        if (report.inferred && report.inferred->is_guess)
            throw InputError("no validator says that it is valid; give --validator PROGRAM");
        if (!shown.test.answered) throw InputError("its answer is not known");
        if (takes_shape_from_tests(*report.solution.problem, sources, cases))
            require_known_shape(report, shown.test.input);
        report.notes.added = gate->add("regression", {{shown.test}}).front();
    } catch (const std::runtime_error& error) {
        warn(fmt::format("the case is not added: {}", error.what()));
    }
}

// Its missing tests may take long to make, and a search needs them only to settle the time limit.
bool needs_preparing(const StressJob& job, const Problem& problem) {
    return job.add || !problem.time_limit_stated || problem.settings.known_to_pass;
}

void note_coverage(const Cases& cases, StressReport& report) {
    const InputDomain& inputs = *cases.inputs;
    const StressResult& result = report.result;
    report.noun = cases.noun;
    report.possible = inputs.count();
    report.grows = inputs.grows();
    report.rejections = inputs.rejections();
    if (!report.grows || result.finding || result.interrupted || result.fault) return;
    const bool has_bounds = !report.inferred || (!report.inferred->draft.empty() && !report.inferred->widens);
    if (has_bounds && result.tally.workers.empty()) report.unreached_bounds = unreached_bounds(inputs);
    // The case that was cancelled may be the only one that reached a bound.
    if (result.was_cut && report.unreached_bounds == Words()) report.unreached_bounds.reset();
    if (result.tally.answered() > 0)
        report.largest_checked = size_text(inputs, inputs.make(result.tally.largest_answered.second));
}

// In a key, where programs count by their builds.
struct WithoutPrograms {
    static bool of(const std::same_as<Source> auto& /*program*/) { return true; }
};

std::optional<Checkpoint> checkpoint_for(const StressOptions& options, Workspace& workspace, const Problem& problem,
                                         CaseSources sources, const StressTest& tester) {
    if (!options.exhaustive) return std::nullopt;
    sources.patient = false;  // --cases sets it, and only says where to pause
    Encoder<WithoutPrograms> inputs;
    inputs.add(sources);
    const Test like{.options = problem.new_test_options};
    if (sources.validator) inputs.add(InputValidators(workspace.engine(), *sources.validator).key(like));
    if (sources.spec && !sources.validator) inputs.add(InputValidators(workspace.engine(), problem).key(like));
    return Checkpoint{workspace.store(), store_key<Tally>("stress", inputs.bytes, problem.settings.reference,
                                                          tester.cases().answers->key(), key_of(*like.options),
                                                          tester.key(), options.keep_going, options.worst)};
}

void require_trusted_reference(const StressJob& job, Workspace& workspace, const Problem& problem,
                               const std::optional<Source>& reference) {
    if (!reference) return;
    Engine& engine = workspace.engine();
    const auto failure =
        job.add ? reference_fails_tests(engine, problem, *reference, workspace.store(), workspace.jobs())
                : reference_fails_samples(engine, problem, *reference, workspace.store(), workspace.jobs());
    if (failure) throw JudgeError(*failure);
}

// With no stored test, the first cases stand in.
CheckerTrial try_checker_for(const StressJob& job, Workspace& workspace, const Problem& problem, const Cases& cases) {
    if (!problem.tests.empty() && !problem.answers_missing && problem.missing_inputs.empty())
        return try_checker(workspace, job.on, problem);
    const std::uint64_t count =
        std::min(cases.inputs->count().value_or(UINT64_MAX), job.search.cases.value_or(UINT64_MAX));
    return try_checker(workspace, job.on, problem, count, [&](std::size_t number) { return cases.make(number); });
}

// Two programs that print nothing agree on anything.
void require_an_answer_with_content(const Problem& problem, const StressResult& result) {
    if (problem.rules.has_own_judge() || result.finding || result.interrupted || result.fault) return;
    const std::uint64_t answers = result.tally.answered() + result.small_answers;
    if (answers == 0 || result.tally.blank_answers + result.small_blank_answers < answers) return;
    if (problem.rules.function) {
        throw JudgeError(fmt::format(
            "no answer was checked: neither function returned anything in {}; if it changes an argument, name that in "
            "the signature, as in \"f(a: list[int]) -> a\"",
            plural(answers, "case")));
    }
    throw JudgeError(fmt::format("no answer was checked: neither the reference nor the solution printed anything in {}",
                                 plural(answers, "case")));
}

void search_and_keep(const StressJob& job, Workspace& workspace, const CaseSources& sources, Queue* queue,
                     StressReport& report) {
    BuiltSolution& solution = report.solution;
    Engine& engine = workspace.engine();
    StressOptions options = job.search;
    options.jobs = workspace.jobs();
    options.events = workspace.events();
    options.seed = sources.seed;
    options.source = &solution.source;
    // The extreme shapes are few, and each is of full size.
    constexpr std::uint64_t extreme_cases = 60;
    if (job.default_effort && (sources.spec || sources.from_tests) && sources.extreme) options.cases = extreme_cases;
    std::optional<Gate> gate;
    std::optional<StressTest> tester;
    const StressResult& result = report.result;
    const auto search_on = [&](const SharedProblem& problem) {
        if (job.add)
            gate.emplace(engine, *problem,
                         GateOptions{.spec = job.sources.spec,
                                     .validator = sources.validator,
                                     .jobs = options.jobs,
                                     .store = &workspace.store()});
        tester.emplace(engine, problem->rules, stress_cases(engine, *problem, sources, Guessing::by_steps),
                       *solution.program);
        solution.problem = problem;
        options.small_cases = [&, problem] {
            CaseSources growing = sources;
            growing.extreme = false;
            return stress_cases(engine, *problem, growing);
        };
        if (takes_shape_from_tests(*problem, sources, tester->cases()))
            options.shape_of = [problem](const Blob& original) { return infer::shape_of(*problem, &original); };
        const CheckerTrial trial = try_checker_for(job, workspace, *problem, tester->cases());
        if (!trial.doubt || job.add) require_trusted_reference(job, workspace, *problem, sources.reference);
        report.result = stress(
            *tester, queue != nullptr ? queue->runner(*problem, engine.languages, sources, solution.source) : nullptr,
            options, checkpoint_for(options, workspace, *problem, sources, *tester));
        if (trial.doubt && result.finding && result.finding->original.result.verdict == Verdict::WA) {
            const bool accepted_nothing = result.tally.failed.size() >= result.tally.answered();
            StressResult found = std::exchange(report.result, {});
            if (accepted_nothing) throw JudgeError(*trial.doubt);
            require_trusted_reference(job, workspace, *problem, sources.reference);
            report.result = std::move(found);
        }
        return result.finding && result.finding->original.result.verdict == Verdict::TLE && !result.interrupted;
    };
    if (needs_preparing(job, workspace.problem())) {
        workspace.judge_prepared(search_on);
    } else {
        search_on(workspace.shared_problem());
    }

    if (const auto remote = result.tally.weakest_isolation)
        solution.isolation = to_string(std::min(*remote, engine.sandbox.isolation()));
    require_an_answer_with_content(*solution.problem, result);
    const Cases& cases = tester->cases();
    report.inferred = cases.inferred;
    note_coverage(cases, report);
    if (!result.finding && (!result.worst || result.fault)) return;
    const CaseResult& shown = result.finding ? result.finding->shrunk.smallest : *result.worst;
    const CaseResult& original = result.finding ? result.finding->original : shown;
    InputNotes notes = notes_on(cases, shown.test.input, shown.number);
    report.notes = {cases.inputs->origin(original.number).seed, std::move(notes.origin),
                    origin_text(cases, original.number), std::move(notes.solution), std::move(notes.assumed)};
    if (cases.guesses) {
        report.notes.original_origin = notes_on(cases, original.test.input, original.number).origin;
    } else if (result.finding && result.finding->is_varied) {
        report.notes.origin += ", varied";
        report.notes.original_origin += ", varied";
    }
    if (report.worst && (result.by_pattern || cases.inputs->origin(original.number).from_spec)) {
        const std::string kind = result.by_pattern ? "a pattern, " : "a shape of the spec, ";
        report.notes.origin = kind + size_text(*cases.inputs, shown.test.input);
        report.notes.original_origin = kind + size_text(*cases.inputs, original.test.input);
        report.notes.seed = sources.seed;
    }
    keep_case(job, sources, cases, gate ? &*gate : nullptr, shown, original, options.events.warn, report);
}

const Test* stored_test_at(const Problem& problem, const Path& input) {
    const auto found = std::ranges::find_if(problem.tests, [&](const Test& test) {
        std::error_code missing;
        return fs::equivalent(test.input, input, missing);
    });
    return found != problem.tests.end() ? &*found : nullptr;
}

// The answer is that of --ref, or else the one beside the input, or else that of the problem's own reference.
Case case_to_replay(const StressJob& job, Workspace& workspace) {
    const Problem& problem = workspace.problem();
    const Path answer = Path(*job.replay).replace_extension(".ans");
    CaseSources sources = sources_in(workspace, job.sources, job.tool_time);
    const Test* const stored = stored_test_at(problem, *job.replay);
    if (stored == nullptr) require_a_usual_test(problem);
    if (stored != nullptr && stored->options->has_effects()) return open_case(problem.rules, *stored);
    const bool is_saved_without_answer = job.replay->extension() == ".txt" && !fs::exists(answer);
    const bool lacks_answer = !is_saved_without_answer && !fs::exists(answer);
    if (lacks_answer && !sources.reference) sources.reference = reference_solution(problem);
    const auto boards = lacks_answer && !sources.reference ? Boards::of(problem) : nullptr;
    const bool asks = sources.reference || boards;
    Case test = open_case(problem.rules, {.input = *job.replay,
                                          .answer = asks || is_saved_without_answer ? Path() : answer,
                                          .options = stored != nullptr ? stored->options : problem.new_test_options});
    test.answered = !is_saved_without_answer;
    if (!asks) return test;
    require_trusted_reference(job, workspace, problem, sources.reference);
    return AnswerMaker(workspace.engine(), problem, sources.reference, boards, sources.tool_limits(problem))
        .solve(test.input, test.options);
}

void replay_case(const StressJob& job, Workspace& workspace, StressReport& report) {
    const BuiltSolution& solution = report.solution;
    CaseResult tried{.test = case_to_replay(job, workspace)};
    const CheckerTrial trial =
        try_checker(workspace, job.on, *solution.problem, 1, [&](std::size_t) { return tried.test; });
    tried.result = StressJudge(workspace.engine(), solution.problem->rules)
                       .judge(*solution.program, solution.limits(), tried.test, tried.output);
    if (tried.result.verdict == Verdict::JE) throw JudgeError(tried.result.message);
    if (tried.result.verdict == Verdict::WA && trial.doubt) throw JudgeError(*trial.doubt);
    report.replayed = true;
    report.notes.origin = *job.replay;
    if (Guess guess = saved_guess(*job.replay)) {
        report.inferred = Inferred{.is_guess = true};
        report.notes.assumed = std::move(*guess);
    }
    report.result.tally = Tally::of(tried, "it has no answer; give --ref PROGRAM");
    if (tried.result.verdict != Verdict::AC) report.result.finding = {tried, {tried}};
}

void fill_in_report(const StressJob& job, Workspace& workspace, StressReport& report) {
    const Problem& problem = workspace.problem();
    const CaseSources sources = job.replay ? CaseSources{} : sources_for(job, workspace);
    if (job.add) require_test_folder(problem);
    check_save_folder(job.save);
    report.seed = report.notes.seed = sources.seed;

    const std::unique_ptr<Queue> queue = job.queue();
    if (queue && sources.from_tests) {
        throw InputError("--queue: the stored tests of " + problem.name +
                         " cannot go to workers, and the inputs are made from them; "
                         "give --spec SPEC, which gavel infer can draft");
    }
    if (!report.solution.program) build_solution(job, workspace, needs_preparing(job, problem), report.solution);
    if (!report.solution.program) return;
    if (job.replay) {
        replay_case(job, workspace, report);
    } else {
        search_and_keep(job, workspace, sources, queue.get(), report);
    }
    const StressResult& result = report.result;
    if (result.finding && !result.interrupted)
        report.explanation = explain_if_asked(job, workspace, report.solution, result.finding->shrunk.smallest);
}

}  // namespace

CaseSources sources_in(const Workspace& workspace, CaseSources sources, std::optional<Duration> tool_time) {
    const Problem& problem = workspace.problem();
    if (sources.reference) sources.reference = workspace.submission({}, sources.reference->path);
    const std::vector<Path> header_folders = own_program(problem, {}).header_folders;
    for (Generator& generator : sources.generators) generator.source.header_folders = header_folders;
    if (sources.validator) sources.validator->header_folders = header_folders;
    const Duration generous = std::max(sources.tool_time, 5 * problem.rules.limits.cpu);
    sources.tool_time = tool_time.value_or(scaled(generous, std::max(problem.rules.time_scale, 1.0)));
    // Each input that turns out to be too large for a brute force costs this much.
    sources.reach_time =
        tool_time.value_or(std::max<Duration>(sources.tool_time / 5, 2 * limits_for(problem.rules, "").cpu));
    return sources;
}

void build_solution(const StressJob& job, Workspace& workspace, bool prepare, BuiltSolution& solution) {
    Engine& engine = workspace.engine();
    solution.isolation = to_string(engine.sandbox.isolation());
    solution.source = read_source(workspace.submission(job.submission, job.solution), engine.languages);
    solution.problem = prepare ? workspace.prepared() : workspace.shared_problem();
    Build build = build_submission(engine, solution.problem->rules, solution.source);
    solution.program = std::move(build.program);
    if (!solution.program) solution.compile_error = std::move(build.log);
}

std::optional<Explanation> explain_if_asked(const StressJob& job, Workspace& workspace, const BuiltSolution& solution,
                                            const CaseResult& failure) {
    const Verdict verdict = failure.result.verdict;
    const bool asked = verdict == Verdict::RTE ? job.explain || solution.problem->rules.sanitize
                                               : verdict == Verdict::WA && job.explain;
    if (!asked || !is_c_or_cpp(solution.source.language)) return std::nullopt;
    workspace.events().progress({Stage::explaining, 0, 1});
    const JudgingRules& rules = solution.problem->rules;
    const Judge judge(workspace.engine(), failure.test.answered ? rules : without_checkers(rules));
    return explain_case(workspace.engine(), rules, judge, solution.source, failure.test);
}

StressReport stress_solution(const StressJob& job, const Events& events) {
    ProblemOptions on = job.on;
    on.hidden.push_back(job.save);
    Workspace workspace(on, {.require_tests = false, .reads = Reads::programs}, events);
    return stress_solution(job, workspace, {job.solution, workspace.shared_problem()});
}

StressReport stress_solution(const StressJob& job, Workspace& workspace, BuiltSolution solution) {
    StressReport report{.solution = std::move(solution), .worst = job.search.worst};
    completes(report.result, [&] { fill_in_report(job, workspace, report); });
    return report;
}

}  // namespace gavel
