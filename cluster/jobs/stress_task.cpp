#include "checker/grade/build_submission.h"
#include "cluster/jobs/stressing.h"
#include "cluster/jobs/wire.h"

namespace gavel::cluster {
namespace {

Problem problem_of(const StressPlan& plan) {
    Problem problem{.rules = plan.rules, .validators = plan.validators, .spec = plan.own_spec};
    problem.new_test_options = std::make_shared<const TestOptions>(plan.options);
    problem.settings.reference = plan.built_in;
    return problem;
}

// It compiled on the client, so a failure here is this host's.
Program build_solution(Engine& engine, const Problem& problem, const SourceFiles& source) {
    Build build = build_submission(engine, problem.rules, source);
    if (!build.program) throw JudgeError("the solution does not compile:\n" + build.log.substr(0, 4000));
    return std::move(*build.program);
}

class StressTask {
public:
    StressTask(Engine& engine, const StressPlan& plan)
        : problem_(problem_of(plan)),
          tester_(engine, problem_.rules, stress_cases(engine, problem_, plan.cases),
                  build_solution(engine, problem_, *plan.solution.contents)) {}

    void perform(const std::string& order, Attempt& attempt) const {
        const auto range = decode_message<CaseRange>(order);
        if (range.count > largest_range) throw BadMessage("a range is too long");
        const RangeResult result = run_range(tester_, range, [&](std::uint64_t) {
            attempt.check();
            return true;
        });
        attempt.add_record(result);
        // The files are sent, as a generator that ignores its seed would not make them again.
        for_each_kept_case(result.tally, [&](const CaseResult& kept) {
            for (const Blob& file : {kept.test.input, kept.test.answer, kept.output}) {
                attempt.add_record(file.size());
                file.for_each_chunk([&](std::string_view bytes) { attempt.add_record(bytes); });
            }
        });
    }

private:
    Problem problem_;
    StressTest tester_;
};

}  // namespace

Task make_stress_task(Engine& engine, ReceivedFiles& files, const std::string& plan) {
    const auto task = std::make_shared<const StressTask>(engine, unpack_message<StressPlan>(plan, files));
    return [task](const std::string& order, Attempt& attempt) { task->perform(order, attempt); };
}

}  // namespace gavel::cluster
