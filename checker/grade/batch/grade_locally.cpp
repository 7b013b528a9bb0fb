#include "checker/grade/batch/grade_locally.h"

#include "checker/cache/cache.h"
#include "checker/grade/build_submission.h"

namespace gavel {
namespace {

std::optional<Program> build_for(const Runner& runner, Ledger& ledger, std::size_t number) {
    trim_cache_if_due(runner.engine().warn);  // or a large class could fill the disk with builds
    const std::optional<SourceFiles> source = ledger.open(number);
    if (!source) return std::nullopt;
    Build build;
    try {
        build = build_submission(runner.engine(), runner.problem().rules, *source);
    } catch (const std::runtime_error& error) {
        ledger.reject(number, Verdict::JE, error.what());
        return std::nullopt;
    }
    ledger.built(number, {.log = std::move(build.log)});
    if (!build.program) ledger.reject(number, Verdict::CE, "");
    return std::move(build.program);
}

}  // namespace

void grade_locally(const Runner& runner, Ledger& ledger, const Trust& trust, bool keeps_results) {
    runner.run(ledger.size(), [&](std::size_t number) -> std::optional<Job> {
        const std::optional<Program> program = build_for(runner, ledger, number);
        if (!program) return std::nullopt;
        Job job = runner.job_for(*program);
        ledger.narrow(number, runner.judge().key(job.program, job.limits), job.tests);
        job.trust = trust;
        job.keeps_results = keeps_results;
        job.wanted = [&ledger, number](std::size_t test) { return ledger.wanted(number, test); };
        job.on_result = [&ledger, number](std::size_t test, const TestResult& result) {
            ledger.record(number, test, result);
        };
        job.on_end = [&ledger, number] { ledger.finish(number); };
        return job;
    });
}

}  // namespace gavel
