#include "workflow/verify/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "checker/grade/time_limit.h"
#include "checker/grade/time_scale.h"
#include "checker/support/hash.h"
#include "checker/support/parallel.h"
#include "testgen/plan/layout.h"
#include "testgen/plan/missing_tests.h"
#include "testgen/plan/verify_checks.h"
#include "testgen/spec/spec.h"
#include "workflow/verify/checks.h"
#include "workflow/verify/choice.h"

namespace gavel {
namespace {

class Verifier {
public:
    Verifier(Workspace& workspace, const VerifyOptions& options, const Events& events, Words load_warnings)
        : workspace_(workspace),
          problem_(workspace.problem()),
          examples_(choose_examples(workspace, options.submissions)),
          memo_(events.warn, options.reuse ? Memo::Use::all : Memo::Use::own),
          subject_{workspace.engine(), problem_, options, events, memo_, choose_tests(problem_, options.tests)},
          load_warnings_(std::move(load_warnings)) {}

    Verification run() {
        check("package well formed", [&](CheckResult& result) { check_package(result); });
        if (prepare("tests generated", [&] { open_tests(); })) {
            check_inputs();
            if (prepare("checker builds", [&] { build_judge(); })) {
                check("answers accepted", checks::answers_accepted);
                check("junk output rejected", checks::junk_rejected);
                check_submissions();
            }
        }
        if (subject_.options.strict) {
            for (CheckResult& result : results_) {
                for (std::string& warning : std::exchange(result.warnings, {}))
                    result.errors.push_back(std::move(warning));
            }
        }
        return {workspace_.shared_problem(),
                subject_.engine.sandbox.isolation(),
                std::move(results_),
                std::move(subject_.example_runs),
                subject_.tests,
                std::move(changes_),
                std::move(window_),
                !subject_.has_all_tests() || !subject_.options.submissions.empty()};
    }

private:
    void check(const std::string& name, const std::function<void(CheckResult&)>& run) {
        CheckResult result{.name = name};
        try {
            run(result);
        } catch (const MissingToolchain& error) {
            result.skipped.emplace_back(error.what());
        } catch (const JudgeError& error) {
            result.add_fault(error.what());
        } catch (const InputError& error) {
            result.errors.emplace_back(error.what());
        }
        results_.push_back(std::move(result));
    }

    void check(const std::string& name, void (*run)(const checks::Subject&, CheckResult&)) {
        check(name, [&](CheckResult& result) { run(subject_, result); });
    }

    // A step that later checks need. It is listed only if it goes wrong.
    bool prepare(const std::string& name, const std::function<void()>& step) {
        check(name, [&](CheckResult& /*result*/) { step(); });
        if (results_.back().status() != CheckResult::Status::passed) {
            results_.back().summary = "the checks that need this were not run";
            return false;
        }
        results_.pop_back();
        return true;
    }

    OnPart progress_of(const char* step) const {
        return [this, step](std::size_t done, std::size_t total) {
            subject_.events.progress({Stage::verifying, done, total, step});
        };
    }

    void open_tests() {
        if (problem_.missing_inputs.empty() && !problem_.answers_missing) {
            workspace_.make_missing_tests();  // which still warns of line ends
        } else {
            make_missing_tests(subject_.engine, workspace_.problem(), workspace_.jobs(), &memo_,
                               progress_of("tests generated"));
        }
        subject_.hashes = hash_tests(problem_, workspace_.jobs());
    }

    void build_judge() {
        subject_.judge = std::make_unique<Judge>(subject_.engine, problem_.rules);
        subject_.cached_judge = std::make_unique<CachedJudge>(*subject_.judge, memo_);
    }

    void check_package(CheckResult& result) const {
        result.summary = problem_.metadata.format;
        result.warnings = load_warnings_;
        result.warnings.insert(result.warnings.end(), problem_.metadata.remarks.begin(),
                               problem_.metadata.remarks.end());
    }

    // A rule for a group that the problem does not have would never be checked.
    void check_spec_groups(CheckResult& result) const {
        Words known;
        for (const Test& test : problem_.tests) {
            for (const Path& folder : Path(test.name).parent_path()) known.push_back(folder);
        }
        for (const Group& group : problem_.groups) known.push_back(group.name);
        const Words groups = spec::parse_spec(problem_.spec->text, problem_.spec->file).groups;
        for (const std::string& group : groups) {
            if (std::ranges::count(known, group) > 0) continue;
            result.warnings.push_back(
                fmt::format("{}: no test is in the group {}{}", problem_.spec->file, group, suggestion(group, known)));
        }
    }

    void check_inputs() {
        if (!problem_.missing_inputs.empty()) check("generators repeatable", checks::generators_repeat);
        if (prepare("validators build", [&] {
                subject_.validators = std::make_unique<InputValidators>(subject_.engine, problem_, &memo_);
            })) {
            check("inputs valid", [&](CheckResult& result) {
                checks::inputs_valid(subject_, result);
                if (problem_.spec) check_spec_groups(result);
                if (result.errors.empty() && subject_.has_all_tests())
                    result.notes = checks::unreached_bounds(subject_);
            });
            check("invalid inputs rejected", checks::invalid_inputs_rejected);
        }
        check("tests distinct", checks::tests_distinct);
        check("answers vary", checks::answers_vary);
        if (!problem_.settings.reference.empty()) check("answers match reference", checks::answers_match_reference);
        if (has_a_plan(problem_)) {
            check("generators repeatable", [&](CheckResult& result) {
                result.errors = check_plan_against_tests(subject_.engine, problem_, workspace_.jobs(), memo_,
                                                         subject_.options.tests, progress_of("generators repeatable"))
                                    .value_or(Words{});
                result.summary = "the plan in gavel.yaml against the stored tests";
            });
        }
    }

    // The limit rests on all of the package's solutions, whichever were chosen.
    void settle_time_limit() {
        Problem& problem = workspace_.problem();
        infer_time_limit(subject_.engine, problem, workspace_.jobs(), &memo_, progress_of("time limit inferred"));
        if (subject_.options.reuse) {
            scale_time_limit(subject_.engine, problem, workspace_.jobs());
        } else {
            workspace_.raise_stale_time_limit();
        }
        problem.examples = std::move(examples_);
    }

    bool timed_out_by_surprise(const ExampleRun& attempt) const {
        return std::ranges::any_of(subject_.tests, [&](std::size_t test) {
            return test < attempt.cells.size() && attempt.cells[test] && attempt.cells[test]->verdict == Verdict::TLE &&
                   !may_get(*attempt.example, Verdict::TLE, problem_.tests[test]);
        });
    }

    void run_submissions() {
        std::vector<ExampleRun>& runs = subject_.example_runs = checks::run_examples(subject_);
        const bool late = std::ranges::any_of(runs, [&](const ExampleRun& run) { return timed_out_by_surprise(run); });
        if (late && workspace_.raise_stale_time_limit()) runs = checks::run_examples(subject_);
        Words inputs;
        for (const CaseHashes& hashes : subject_.hashes)
            inputs.push_back(Hasher().add(hashes.input).add(hashes.options).hex());
        changes_ = update_history(problem_, inputs, runs, subject_.has_all_tests());
    }

    void check_submissions() {
        if (!prepare("grader builds", [&] { subject_.grader = build_grader(subject_.engine, problem_); }) ||
            !prepare("time limit inferred", [&] { settle_time_limit(); }) ||
            !prepare("submissions run", [&] { run_submissions(); })) {
            return;
        }
        check("verdicts as expected", checks::verdicts_expected);
        check("time margins", checks::time_margins);
        check("memory margins", checks::memory_margins);
        if (subject_.options.window) prepare("window measured", [&] { window_ = checks::measure_window(subject_); });
    }

    Workspace& workspace_;
    const Problem& problem_;
    std::vector<Example> examples_;  // those that were chosen
    Memo memo_;
    checks::Subject subject_;
    Words load_warnings_;
    std::vector<CheckResult> results_;
    std::vector<VerdictChange> changes_;
    std::optional<TimeWindow> window_;
};

}  // namespace

CheckResult::Status CheckResult::status() const {
    if (!errors.empty()) return Status::failed;
    if (!warnings.empty()) return Status::warning;
    return skipped.empty() ? Status::passed : Status::skipped;
}

void CheckResult::add_fault(std::string error) {
    errors.push_back(std::move(error));
    judge_fault = true;
}

std::string_view to_string(CheckResult::Status status) {
    constexpr std::string_view names[] = {"passed", "skipped", "warning", "failed"};
    return names[static_cast<std::size_t>(status)];
}

std::size_t Verification::count(CheckResult::Status status) const {
    return static_cast<std::size_t>(std::ranges::count(checks, status, &CheckResult::status));
}

bool Verification::judge_fault() const {
    return std::ranges::any_of(checks, &CheckResult::judge_fault);
}

CachedResult checks::Subject::run(const ExampleRun& attempt, const Limits& limits, std::size_t test) const {
    return cached_judge->run(*attempt.example, *attempt.program, limits, problem.tests[test], hashes[test]);
}

void checks::Subject::for_each(std::string_view step, std::size_t count,
                               const std::function<void(std::size_t)>& work) const {
    std::atomic<std::size_t> done = 0;
    parallel_for(options.on.jobs, count, [&](std::size_t index) {
        work(index);
        events.progress({Stage::verifying, ++done, count, std::string(step)});
    });
}

Words checks::Subject::gather(std::string_view step, std::size_t count,
                              const std::function<std::string(std::size_t)>& work) const {
    Words texts(count);
    for_each(step, count, [&](std::size_t index) { texts[index] = work(index); });
    std::erase(texts, "");
    return texts;
}

std::vector<const ValidatorTest*> checks::Subject::validator_tests(ValidatorTest::Kind kind) const {
    std::vector<const ValidatorTest*> found;
    for (const ValidatorTest& validator_test : problem.validator_tests) {
        if (validator_test.kind == kind) found.push_back(&validator_test);
    }
    return found;
}

std::string checks::binary_junk() {
    std::string junk;
    for (unsigned index = 0; index < 1024; ++index) junk += static_cast<char>((index * 167 + 1) % 256);
    return junk;
}

Verification verify(const VerifyOptions& options, const Events& events) {
    Words load_warnings;
    bool loading = true;
    const auto warn = [&](const std::string& message) {
        events.warn(message);
        if (loading) load_warnings.push_back(message);
    };
    Workspace workspace(options.on, {.reads = Reads::programs}, {warn, events.progress});
    loading = false;
    return Verifier(workspace, options, events, load_warnings).run();
}

}  // namespace gavel
