#include "workflow/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/cache/cache.h"
#include "checker/grade/time_limit.h"
#include "checker/grade/time_scale.h"
#include "checker/problem/unclean_tests.h"
#include "testgen/plan/missing_tests.h"

namespace gavel {
namespace {

void override_interactor(Problem& problem, const Tool& interactor) {
    JudgingRules& rules = problem.rules;
    if (rules.passes > 1) throw InputError("--interactor cannot be used: the problem is multi-pass");
    // The built-in comparison's flags would mean nothing to it.
    const auto without_flags = [](const TestOptions& options) {
        auto changed = std::make_shared<TestOptions>(options);
        changed->checker_arguments.clear();
        return changed;
    };
    if (!rules.has_own_judge()) {
        for (Test& test : problem.tests) test.options = without_flags(*test.options);
        problem.new_test_options = without_flags(*problem.new_test_options);
    }
    // Only what a testlib interactor writes goes on to a checker, which must then be the one that was made for it.
    if (interactor.protocol == Protocol::kattis || !rules.interactor) rules.checkers.clear();
    rules.interactor = interactor;
    rules.interactor->source.header_folders = own_program(problem, interactor.source.path).header_folders;
}

}  // namespace

std::shared_ptr<Engine> KeptEngine::get(const SandboxOptions& options, const Warn& warn) {
    const auto is_gone = [](const Path& path) {
        std::error_code ignored;
        return !fs::exists(path, ignored);
    };
    std::erase_if(hidden_, is_gone);
    for (const Path& path : options.hidden) {
        if (!is_gone(path) && hidden_.insert(path).second) engine_.reset();
    }
    if (!engine_) {
        engine_ = std::make_shared<Engine>(
            SandboxOptions{options.isolation, {hidden_.begin(), hidden_.end()}, options.cold_start}, warn);
    }
    return engine_;
}

Workspace::Workspace(const ProblemOptions& options, const LoadOptions& load, const Events& events)
    : options_(options), events_(events), problem_(std::make_shared<Problem>()) {
    if (!options.problem) {
        problem_->new_test_options = std::make_shared<const TestOptions>(TestOptions{{"case_sensitive"}});
    } else {
        LoadOptions loading = load;
        loading.answers_optional |= options.interactor.has_value();
        loading.among_other_work = options.among_other_work;
        *problem_ = load_problem(*options.problem, events.warn, loading);
    }
    if (options.interactor) override_interactor(*problem_, *options.interactor);
    problem_->rules.sanitize = options.sanitize;
    apply_overrides(*problem_, options.overrides);
    problem_->secrets.insert(problem_->secrets.end(), options.hidden.begin(), options.hidden.end());
}

Engine& Workspace::engine() {
    if (!engine_) {
        trim_cache_if_due(events_.warn);  // whatever has an engine adds builds to the cache
        const SandboxOptions sandbox{options_.isolation, problem_->secrets, options_.cold_start};
        engine_ = options_.kept_engine ? options_.kept_engine->get(sandbox, events_.warn)
                                       : std::make_shared<Engine>(sandbox, events_.warn);
    }
    return *engine_;
}

Source Workspace::submission(const SubmissionOptions& options, const Path& path) const {
    Source source = problem_->submission_template;
    source.path = path;
    source.language = options.language;
    source.flags = options.compile_flags;
    return source;
}

void Workspace::make_missing_tests() {
    warn_of_unclean_tests(*problem_, events_.warn);
    if (problem_->missing_inputs.empty() && !problem_->answers_missing) return;
    gavel::make_missing_tests(engine(), *problem_, jobs());
}

void Workspace::infer_time_limit() {
    if (problem_->time_rule.infer && !problem_->time_limit_stated) gavel::infer_time_limit(engine(), *problem_, jobs());
}

void Workspace::prepare() {
    if (std::exchange(prepared_, true)) return;
    problem_->rules.sanitize = false;  // the package's solutions are timed as they really are
    make_missing_tests();
    infer_time_limit();
    scale_time_limit(engine(), *problem_, jobs());
    problem_->rules.sanitize = options_.sanitize;
}

void Workspace::use_tests(std::vector<Test> tests) {
    for (Test& test : tests) test.group = 0;
    problem_->tests.swap(tests);
    if (!own_tests_) own_tests_ = std::move(tests);
    problem_->groups = {Group{.scores = false}};
    problem_->grader.reset();
}

bool Workspace::raise_stale_time_limit() {
    if (options_.sanitize) return false;
    if (own_tests_) own_tests_->swap(problem_->tests);
    const bool raised = rescale_time_limit(engine(), *problem_, jobs());
    if (own_tests_) own_tests_->swap(problem_->tests);
    return raised;
}

std::vector<Test> tests_matching(const std::vector<Test>& tests, const Words& patterns) {
    const auto matches = [](const std::string& pattern, const Test& test) {
        return in_context("--tests", [&] { return matches_glob(pattern, test.name); });
    };
    for (const std::string& pattern : patterns) {
        if (std::ranges::any_of(tests, [&](const Test& test) { return matches(pattern, test); })) continue;
        throw InputError(fmt::format("--tests: no test matches {}{}", in_quotes(pattern),
                                     tests.empty() ? "" : "; the first is called " + tests.front().name));
    }
    std::vector<Test> chosen;
    std::ranges::copy_if(tests, std::back_inserter(chosen), [&](const Test& test) {
        return patterns.empty() || std::ranges::any_of(patterns, [&](auto& pattern) { return matches(pattern, test); });
    });
    return chosen;
}

}  // namespace gavel
