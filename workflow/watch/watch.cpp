#include "workflow/watch/watch.h"

#include <algorithm>
#include <set>

#include "checker/problem/test_extras.h"
#include "checker/support/interrupt.h"
#include "testgen/stress/search.h"
#include "testgen/tools/spec_source.h"
#include "workflow/saved_findings.h"
#include "workflow/watch/samples.h"

namespace gavel {
namespace {

const LoadOptions watch_loading{.require_tests = false, .reads = Reads::programs, .answers_optional = true};

// All the tests of a plain folder count as samples, as do those of a package that marks none.
std::vector<Test> samples_of(const Problem& problem, const WatchJob& job) {
    std::vector<Test> tests = tests_matching(problem.tests, job.tests);
    const Path findings = fs::weakly_canonical(fs::absolute(job.stress.save));
    std::erase_if(tests, [&](const Test& test) { return is_inside(test.input, findings); });
    if (job.tests.empty() && job.stress.on.among_other_work) leave_out_others_tests(tests, job.stress.solution);
    if (job.tests.empty() && !problem.format.loose_tests && std::ranges::any_of(tests, &Test::sample)) {
        std::erase_if(tests, [](const Test& test) { return !test.sample; });
    }
    return tests;
}

std::optional<Source> reference_of(const StressJob& job, const Workspace& workspace) {
    if (job.sources.reference) return workspace.submission({}, job.sources.reference->path);
    return reference_solution(workspace.problem());
}

bool has_means_to_stress(const StressJob& job, const Workspace& workspace) {
    const Problem& problem = workspace.problem();
    return job.sources.spec || !job.sources.generators.empty() || reference_of(job, workspace) ||
           package_spec(problem) || !problem.settings.reference.empty() || !problem.settings.stress.empty();
}

// X.files/ and X.expected/ are watched as a program's folder is: any file in them counts.
void note_working_files(const Path& folder, WatchReport& report) {
    if (folder.empty()) return;
    std::set<Path> folders{folder};
    for (const std::string& name : files_under(folder)) folders.insert((folder / name).parent_path());
    report.programs.insert(report.programs.end(), folders.begin(), folders.end());
}

void note_problem_files(const StressJob& job, const Workspace& workspace, WatchReport& report) {
    const Problem& problem = workspace.problem();
    std::set<Path> folders{problem.root};
    for (const Test& test : problem.tests) {
        folders.insert({Path(test.input).parent_path(), Path(test.answer).parent_path()});
        if (problem.format.loose_tests) folders.insert((problem.root / test.name).parent_path());
        note_working_files(test.options->files, report);
        note_working_files(test.options->expected_files, report);
    }
    folders.erase(Path());
    report.test_folders.assign(folders.begin(), folders.end());
    for (const Tool& checker : problem.rules.checkers) report.programs.push_back(checker.source.path);
    if (problem.rules.interactor) report.programs.push_back(problem.rules.interactor->source.path);
    if (const auto reference = reference_of(job, workspace)) report.programs.push_back(reference->path);
    // What we write and remove ourselves must not set off another run.
    std::vector<Path> ours{fs::weakly_canonical(fs::absolute(job.save))};
    for (const auto& folder : problem.temporary) ours.push_back(fs::canonical(folder->path()));
    for (const Path& folder : ours) {
        const auto is_ours = [&](const Path& path) { return is_inside(fs::weakly_canonical(path), folder); };
        std::erase_if(report.test_folders, is_ours);
        std::erase_if(report.programs, is_ours);
    }
}

// Also those that are not there yet, as writing one mends a compile error.
void note_headers(const Path& solution, const SourceFiles& source, WatchReport& report) {
    for (const NamedFile& file : source.files) {
        const Path path = solution.parent_path() / file.name;
        if (&file != &source.files.front()) report.programs.push_back(path);
        if (!is_c_or_cpp(source.language)) continue;
        for (const auto& [name, quoted] : included_names(file.content)) {
            if (quoted) report.programs.push_back(path.parent_path() / name);
        }
    }
}

// The reference, the generators and the checkers have modules and headers too.
void note_tools_files(const StressJob& job, Workspace& workspace, WatchReport& report) {
    const Problem& problem = workspace.problem();
    std::vector<Source> tools;
    if (const auto reference = reference_of(job, workspace)) tools.push_back(*reference);
    for (const Generator& generator : job.sources.generators) tools.push_back(generator.source);
    for (const Tool& checker : problem.rules.checkers) tools.push_back(checker.source);
    if (problem.rules.interactor) tools.push_back(problem.rules.interactor->source);
    for (const Source& tool : tools) {
        const auto is_unpacked = [&](const auto& folder) {
            return is_inside(tool.path, fs::canonical(folder->path()));
        };
        if (std::ranges::any_of(problem.temporary, is_unpacked)) continue;
        try {
            const SourceFiles files = read_source(tool, workspace.engine().languages);
            report.programs.insert(report.programs.end(), files.origins.begin(), files.origins.end());
        } catch (const InputError&) {
            continue;  // building it will say so
        }
    }
}

// A brute force has bugs too. Once it is mended, the answers that it gave before must not fail a right solution.
// Returns whether the finding now has another answer.
bool renew_answer(Test& finding, const StressJob& job, Workspace& workspace) {
    const std::optional<Source> reference = reference_of(job, workspace);
    if (!reference || finding.sample) return false;
    const Problem& problem = workspace.problem();
    const Case saved = open_case(problem.rules, finding);
    const Limits limits = sources_in(workspace, job.sources, job.tool_time).tool_limits(problem);
    try {
        Case renewed =
            AnswerMaker(workspace.engine(), problem, reference, nullptr, limits).solve(saved.input, saved.options);
        if (trim(renewed.answer.text()) == trim(saved.answer.text())) return false;
        finding.in_memory = std::make_shared<const Case>(std::move(renewed));
    } catch (const ReferenceFailed& failure) {
        if (!failure.broke_a_limit) throw JudgeError(finding.name + ": " + failure.what());
        return false;
    }
    workspace.events().warn(finding.name + ": the reference no longer gives its answer, so the new one is used");
    return true;
}

void grade_answered(const WatchJob& job, Workspace& workspace, std::vector<Test> tests, WatchReport& report) {
    while (!tests.empty()) {
        GradeResult graded = grade(workspace, {.on = job.stress.on,
                                               .submission = job.stress.submission,
                                               .submissions = {job.stress.solution},
                                               .own_tests = tests,
                                               .all_tests = job.all_tests,
                                               .explain = job.stress.explain});
        if (graded.batch.submissions.size() != 1) throw InputError(report.solution.path + ": is not one program");
        const TestRecord* const failure = graded.batch.submissions.front().first_failure();
        const bool in_doubt = failure != nullptr && failure->verdict == Verdict::WA && !tests[failure->test].in_memory;
        if (in_doubt && renew_answer(tests[failure->test], job.stress, workspace)) continue;
        report.solution.problem = graded.problem;
        report.graded = std::move(graded.batch);
        return;
    }
}

void run_unanswered(const WatchJob& job, Workspace& workspace, const std::vector<Test>& tests, WatchReport& report) {
    if (tests.empty()) return;
    const BuiltSolution& solution = report.solution;
    const JudgingRules& rules = solution.problem->rules;
    const StressJudge judge(workspace.engine(), rules);
    std::vector<UnansweredRun> runs(tests.size());
    search({.end = tests.size(), .jobs = workspace.jobs()}, [&](std::size_t at) {
        UnansweredRun& run = runs[at] = {tests[at].name, {.test = open_case(rules, tests[at])}, "", !tests[at].sample};
        CaseResult& tried = run.tried;
        tried.test.answered = false;
        tried.result = judge.judge(*solution.program, solution.limits(), tried.test, tried.output, &run.errors);
        if (tried.result.verdict == Verdict::JE) throw JudgeError(run.name + ": " + tried.result.message);
        return tried.result.verdict == Verdict::AC || job.all_tests;
    });
    const auto failure = std::ranges::find_if(runs, [](auto& run) { return run.tried.result.verdict != Verdict::AC; });
    if (failure != runs.end()) {
        failure->explanation = explain_if_asked(job.stress, workspace, solution, failure->tried);
        if (!job.all_tests) runs.erase(failure + 1, runs.end());
    }
    report.unanswered = std::move(runs);
}

void try_tests(const WatchJob& job, Workspace& workspace, WatchReport& report) {
    note_problem_files(job.stress, workspace, report);
    note_tools_files(job.stress, workspace, report);
    build_solution(job.stress, workspace, true, report.solution);
    note_headers(job.stress.solution, report.solution.source, report);
    if (!report.solution.program) return;
    const SharedProblem problem = report.solution.problem;
    std::vector<Test> answered;
    std::vector<Test> unanswered;
    for (Test& test : saved_findings(job.stress, *problem, workspace.events().warn)) {
        (test.answer.empty() ? unanswered : answered).push_back(std::move(test));
    }
    for (Test& test : samples_of(*problem, job)) {
        test.sample = true;
        const bool lacks_answer = test.answer.empty() && !test.options->has_effects() && problem->format.loose_tests &&
                                  !problem->rules.converses();
        (lacks_answer ? unanswered : answered).push_back(std::move(test));
    }
    grade_answered(job, workspace, std::move(answered), report);
    run_unanswered(job, workspace, unanswered, report);
}

}  // namespace

std::optional<Verdict> WatchReport::verdict() const {
    if (error) return Verdict::JE;
    if (solution.compile_error) return Verdict::CE;
    if (graded && graded->submissions.front().outcome.verdict != Verdict::AC) {
        return graded->submissions.front().outcome.verdict;
    }
    for (const UnansweredRun& run : unanswered) {
        if (run.tried.result.verdict != Verdict::AC) return run.tried.result.verdict;
    }
    if (stress && stress->result.finding) return stress->result.finding->shrunk.smallest.result.verdict;
    if (graded || (stress && stress->result.tally.answered() > 0)) return Verdict::AC;
    return std::nullopt;
}

std::optional<WatchReport> run_watch(const WatchJob& job, const Events& events,
                                     const std::function<void(const WatchReport&)>& before_stress) {
    WatchReport report{.solution = {job.stress.solution}};
    try {
        Workspace workspace(job.stress.on, watch_loading, events);
        try_tests(job, workspace, report);
        if (job.may_stress && report.verdict().value_or(Verdict::AC) == Verdict::AC &&
            has_means_to_stress(job.stress, workspace)) {
            before_stress(report);
            report.stress = stress_solution(job.stress, workspace, report.solution);
            report.error = report.stress->result.fault;
        }
    } catch (const std::exception& error) {
        report.error = error.what();
    }
    return interrupted() ? std::nullopt : std::optional(std::move(report));
}

Path add_pasted_sample(const WatchJob& job, const std::string& input, const std::optional<std::string>& answer) {
    const Workspace workspace(job.stress.on, watch_loading, {});
    const Problem& problem = workspace.problem();
    if (!problem.format.loose_tests || problem.new_test_folder.empty()) {
        const Case test{Blob::of(input), Blob::of(answer.value_or("")), nullptr, answer.has_value()};
        return save_finding(job.stress, pasted_label, {test}, nullptr, workspace.events().warn).input;
    }
    std::vector<Test> tests = samples_of(problem, {job.stress});
    // A test with no input file has a temporary one, beside which nothing may be saved.
    std::erase_if(tests, [&](const Test& test) { return !test.input.starts_with(problem.root.native()); });
    for (const Test& test : tests) {
        if (test.answer.empty() && answer && add_answer(test.input, input, *answer)) return test.input;
    }
    const bool beside_last = !tests.empty() && tests.back().input.ends_with(".in");
    const Path folder = beside_last ? Path(tests.back().input).parent_path() : problem.root;
    const std::string owner = job.stress.on.among_other_work ? job.stress.solution.stem().string() + '-' : "";
    FileChange change(folder, workspace.events().warn);
    const SavedSample saved = stage_samples(change, folder, owner, {{input, answer}}).front();
    change.commit();
    if (saved.has_other_answer) {
        throw InputError(saved.input.string() + " has this input already, with another answer; edit that one");
    }
    return saved.input;
}

}  // namespace gavel
