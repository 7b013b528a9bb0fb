#include "workflow/grade.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "checker/cache/cache.h"
#include "checker/explain/explain.h"
#include "checker/explain/hints.h"
#include "checker/grade/batch/batch.h"
#include "checker/grade/batch/scheduler.h"
#include "checker/grade/grader.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

BatchResult run_batch(Workspace& workspace, const GradeOptions& options, const std::vector<Submission>& submissions,
                      Queue* queue) {
    const Problem& problem = workspace.problem();
    Engine& engine = workspace.engine();
    const std::size_t count = submissions.size();
    std::optional<Store> store;
    if (count > 1) store.emplace(engine.warn);  // a submission on its own is always run afresh
    BatchProgress shown;
    std::size_t on_workers = 0;  // tests that have run, and whose results are still to come
    const auto show = [&](const BatchProgress& state) {
        shown = state;
        workspace.events().progress(
            {Stage::grading, std::min(state.tests_done + on_workers, state.tests), state.tests,
             count > 1 ? fmt::format("{} of {} submissions", state.submissions_done, count) : ""});
    };
    Batch batch(problem, engine.languages, submissions,
                {options.all_tests, store ? &*store : nullptr, options.reuse, build_grader(engine, problem), show});
    if (queue == nullptr) {
        run_jobs(engine, problem, Judge(engine, problem.rules), batch, workspace.jobs());
    } else {
        queue->grade(problem, engine.languages, batch, options.all_tests, [&](std::size_t tests) {
            on_workers = tests;
            show(shown);
        });
    }
    return batch.take_result();
}

bool has_fresh_timeout(const BatchResult& batch) {
    return std::ranges::any_of(batch.submissions, [](const SubmissionResult& submission) {
        return std::ranges::any_of(submission.tests,
                                   [](const TestRecord& test) { return test.verdict == Verdict::TLE && !test.stored; });
    });
}

Isolation weakest_isolation(const BatchResult& batch, Isolation local) {
    std::optional<Isolation> weakest;
    for (const SubmissionResult& submission : batch.submissions) {
        if (submission.isolation) weakest = std::min(weakest.value_or(Isolation::full), *submission.isolation);
    }
    return weakest.value_or(local);
}

void explain_failures(Workspace& workspace, const std::vector<Submission>& submissions, BatchResult& batch,
                      bool crashes_only) {
    std::vector<std::size_t> failed;
    for (std::size_t at = 0; at < batch.submissions.size(); ++at) {
        if (explainable_failure(batch.submissions[at], crashes_only) != nullptr) failed.push_back(at);
    }
    const Judge judge(workspace.engine(), workspace.problem().rules);
    std::atomic<std::size_t> done{0};
    parallel_for(workspace.jobs(), failed.size(), [&](std::size_t at) {
        workspace.events().progress({Stage::explaining, done, failed.size()});
        SubmissionResult& result = batch.submissions[failed[at]];
        result.explanation =
            explain_failure(workspace.engine(), workspace.problem(), judge, submissions[failed[at]].source,
                            *explainable_failure(result, crashes_only));
        ++done;
    });
}

Discovery discover(const Workspace& workspace, const GradeOptions& options, const Languages& languages) {
    if (!options.submission.language.empty()) languages.named(options.submission.language);
    DiscoveryOptions discovery = options.discovery;
    discovery.problem_root = workspace.problem().root;
    Discovery found =
        find_submissions(options.submissions, workspace.submission(options.submission, {}), languages, discovery);
    std::ranges::for_each(found.doubts, workspace.events().warn);
    return found;
}

}  // namespace

Discovery list_submissions(const GradeOptions& options, const Events& events) {
    const Workspace workspace(options.on, {.reads = Reads::judging}, events);
    return discover(workspace, options, Languages::load(events.warn));
}

GradeResult grade(const GradeOptions& options, const Events& events) {
    Workspace workspace(options.on, {.reads = Reads::judging}, events);
    return grade(workspace, options);
}

GradeResult grade(Workspace& workspace, const GradeOptions& options) {
    Problem& problem = workspace.problem();
    problem.secrets.insert(problem.secrets.end(), options.submissions.begin(), options.submissions.end());
    const std::unique_ptr<Queue> queue = options.queue();
    const Languages& languages = workspace.engine().languages;
    options.on_opened(problem, languages);
    Discovery found = discover(workspace, options, languages);
    options.on_found(found);
    cache_cap();  // a mistyped one should stop us now, and not after the work

    workspace.prepare();
    if (!options.tests.empty()) workspace.use_tests(tests_matching(problem.tests, options.tests));
    BatchResult batch = run_batch(workspace, options, found.submissions, queue.get());
    if (has_fresh_timeout(batch) && workspace.raise_stale_time_limit()) {
        batch = run_batch(workspace, options, found.submissions, queue.get());
    }
    batch.isolation = weakest_isolation(batch, workspace.engine().sandbox.isolation());
    batch.skipped = std::move(found.skipped);
    batch.absent_students = std::move(found.absent_students);
    batch.understood_as = std::move(found.understood_as);
    add_hints(workspace.engine(), problem, found.submissions, batch, workspace.jobs());
    if (options.explain || problem.rules.sanitize)
        explain_failures(workspace, found.submissions, batch, !options.explain);
    if (batch.submissions.size() > 1) trim_cache(workspace.events().warn);
    return {workspace.shared_problem(), std::move(batch)};
}

}  // namespace gavel
