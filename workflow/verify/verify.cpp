#include "workflow/verify/verify.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "checker/support/hash.h"
#include "checker/support/parallel.h"
#include "testgen/plan/layout.h"
#include "testgen/plan/verify_checks.h"
#include "testgen/spec/spec.h"
#include "workflow/verify/checks.h"
#include "workflow/verify/choice.h"

namespace gavel {
namespace {

class Verifier {
public:
    Verifier(Workspace& workspace, const VerifyOptions& options, Words load_warnings)
        : workspace_(workspace),
          options_(options),
          problem_(workspace.problem()),
          examples_(choose_examples(workspace, options.submissions)),
          tests_(choose_tests(problem_, options.tests)),
          engine_(workspace.engine()),
          judged_(workspace.shared_problem()),
          load_warnings_(std::move(load_warnings)) {}

    Verification run() {
        check("package well formed", [&](CheckResult& result) { check_package(result); });
        if (prepare("tests generated", [&] { open_tests(); })) {
            check_inputs();
            if (prepare("checker builds",
                        [&] { subject_->judge = std::make_unique<Judge>(engine_, problem_.rules); })) {
                check("answers accepted", checks::answers_accepted);
                check("junk output rejected", checks::junk_rejected);
                check_submissions();
            }
        }
        bool is_partial = tests_.size() < problem_.tests.size() || !options_.submissions.empty();
        for (CheckResult& result : results_) {
            is_partial |= !result.skipped.empty();
            if (!options_.strict) continue;
            for (std::string& warning : std::exchange(result.warnings, {})) result.errors.push_back(std::move(warning));
        }
        return {judged_,
                engine_.sandbox.isolation(),
                std::move(results_),
                subject_ ? std::move(subject_->example_runs) : std::vector<ExampleRun>(),
                tests_,
                std::move(changes_),
                std::move(window_),
                is_partial};
    }

private:
    void check(const std::string& name, const std::function<void(CheckResult&)>& run) {
        CheckResult result{.name = name};
        try {
            run(result);
        } catch (const MissingToolchain& error) {
            (options_.strict ? result.errors : result.skipped).emplace_back(error.what());
        } catch (const JudgeError& error) {
            result.add_fault(error.what());
        } catch (const InputError& error) {
            result.errors.emplace_back(error.what());
        }
        results_.push_back(std::move(result));
    }

    void check(const std::string& name, void (*run)(const checks::Subject&, CheckResult&)) {
        check(name, [&](CheckResult& result) { run(*subject_, result); });
    }

    // A step that later checks need. It is listed only if it goes wrong.
    bool prepare(const std::string& name, const std::function<void()>& step) {
        check(name, [&](CheckResult& result) {
            try {
                step();
            } catch (const MissingToolchain& error) {
                result.add_fault(error.what());  // too little is checked to call anything verified
            }
        });
        if (results_.back().status() != CheckResult::Status::passed) {
            results_.back().summary = "the checks that need this were not run";
            return false;
        }
        results_.pop_back();
        return true;
    }

    void open_tests() {
        const Problem& problem = *workspace_.with_all_tests();  // which the workspace keeps
        Store& store = workspace_.store();
        std::vector<CaseHashes> hashes(problem.tests.size());
        parallel_for(workspace_.jobs(), hashes.size(),
                     [&](std::size_t test) { hashes[test] = hashes_of(problem.rules, problem.tests[test], &store); });
        subject_.emplace(
            checks::Subject{engine_, problem, options_, workspace_.events(), store, tests_, std::move(hashes)});
    }

    void check_package(CheckResult& result) const {
        result.summary = problem_.metadata.format;
        result.warnings = load_warnings_;
        if (problem_.has_ungenerated_tests) result.errors.emplace_back("some secret tests were never generated");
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
                subject_->validators = std::make_unique<InputValidators>(engine_, subject_->problem, &subject_->store);
            })) {
            check("inputs valid", [&](CheckResult& result) {
                checks::inputs_valid(*subject_, result);
                has_invalid_inputs_ = !result.errors.empty();
                if (options_.strict && !subject_->validators->skipped().empty()) {
                    for (std::string& reason : std::exchange(result.skipped, {}))
                        result.errors.push_back(std::move(reason));
                }
                if (problem_.spec) check_spec_groups(result);
                if (result.errors.empty() && subject_->has_all_tests())
                    result.notes = checks::unreached_bounds(*subject_);
            });
            check("invalid inputs rejected", checks::invalid_inputs_rejected);
        }
        check("tests distinct", checks::tests_distinct);
        check("answers vary", checks::answers_vary);
        if (!problem_.settings.reference.empty()) check("answers match reference", checks::answers_match_reference);
        if (has_a_plan(problem_)) {
            check("generators repeatable", [&](CheckResult& result) {
                const auto progress = [&](std::size_t done, std::size_t total) {
                    workspace_.events().progress({Stage::verifying, done, total, result.name});
                };
                result.errors = check_plan_against_tests(engine_, subject_->problem, workspace_.jobs(), subject_->store,
                                                         options_.tests, progress)
                                    .value_or(Words{});
                result.summary = "the plan in gavel.yaml against the stored tests";
            });
        }
    }

    bool timed_out_by_surprise(const ExampleRun& attempt) const {
        return std::ranges::any_of(tests_, [&](std::size_t test) {
            return test < attempt.cells.size() && attempt.cells[test] && attempt.cells[test]->verdict == Verdict::TLE &&
                   !may_get(*attempt.example, Verdict::TLE, problem_.tests[test]);
        });
    }

    void run_submissions() {
        std::vector<ExampleRun>& runs = subject_->example_runs;
        workspace_.judge_prepared([&](const SharedProblem& prepared) {
            judged_ = prepared;
            subject_->runner = std::make_unique<Runner>(engine_, *prepared, &subject_->store, workspace_.jobs());
            runs = checks::run_examples(*subject_, examples_);
            return std::ranges::any_of(runs, [&](const ExampleRun& run) { return timed_out_by_surprise(run); });
        });
        Words inputs;
        for (const CaseHashes& hashes : subject_->hashes)
            inputs.push_back(Hasher().add(hashes.input).add(hashes.options).hex());
        // An archive is unpacked into a new folder each time.
        const Path named = options_.on.problem.value_or("");
        const Path place = fs::is_regular_file(named) ? fs::canonical(named) : problem_.root;
        changes_ = update_history(place, problem_, inputs, runs, subject_->has_all_tests(), engine_.warn);
    }

    void check_submissions() {
        // A right solution may never end on such an input, and there is no limit yet to stop it.
        if (has_invalid_inputs_ && problem_.time_rule.infer && !problem_.time_limit_stated) {
            return check("time limit inferred", [](CheckResult& result) {
                result.skipped.emplace_back("no submission was run, as invalid inputs cannot give a time limit");
            });
        }
        if (!prepare("grader builds", [&] { subject_->grader = build_grader(engine_, problem_); }) ||
            !prepare("time limit inferred", [&] { workspace_.prepared(); }) ||
            !prepare("submissions run", [&] { run_submissions(); })) {
            return;
        }
        check("verdicts as expected", checks::verdicts_expected);
        check("time margins", checks::time_margins);
        check("memory margins", checks::memory_margins);
        if (options_.window) prepare("window measured", [&] { window_ = checks::measure_window(*subject_); });
    }

    Workspace& workspace_;
    const VerifyOptions& options_;
    const Problem& problem_;          // as it was opened
    std::vector<Example> examples_;   // those that were chosen
    std::vector<std::size_t> tests_;  // the same
    Engine& engine_;
    SharedProblem judged_;
    std::optional<checks::Subject> subject_;  // once the tests are there
    Words load_warnings_;
    bool has_invalid_inputs_ = false;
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
    return Verifier(workspace, options, load_warnings).run();
}

}  // namespace gavel
