#include "checker/grade/build_submission.h"
#include "cluster/jobs/range_report.h"
#include "cluster/jobs/stressing.h"
#include "cluster/jobs/wire.h"
#include "cluster/worker/task.h"

namespace gavel::cluster {
namespace {

Problem unpack_stress_problem(const json& plan, ReceivedFiles& files) {
    Unpacker unpacker(files);
    Problem problem{.rules = unpacker.rules(plan), .validators = unpacker.get<std::vector<Tool>>(plan, "validators")};
    problem.new_test_options = std::make_shared<const TestOptions>(unpacker.get<TestOptions>(plan, "options"));
    problem.spec = unpacker.get<std::optional<SpecText>>(plan, "own_spec");
    problem.settings.reference = text_at(plan, "built_in");  // the name of a solver in this program, not of a package
    return problem;
}

// It compiled on the client, so a failure here is this host's.
Program build_solution(Engine& engine, const Problem& problem, const SourceFiles& source) {
    Build build = build_submission(engine, problem.rules, source);
    if (!build.program) throw JudgeError("the solution does not compile:\n" + build.log.substr(0, 4000));
    return std::move(*build.program);
}

class StressTask final : public Task {
public:
    StressTask(Engine& engine, ReceivedFiles& files, const json& plan)
        : problem_(unpack_stress_problem(plan, files)),
          tester_(engine, problem_.rules,
                  stress_cases(engine, problem_, Unpacker(files).get<CaseSources>(plan, "cases")),
                  build_solution(engine, problem_, unpack_files(field(plan, "solution"), files))) {}

    void perform(const json& order, Attempt& attempt) const override {
        const RangeResult result = run_range(tester_, unpack_range(order), [&](std::uint64_t) {
            attempt.check();
            return true;
        });
        send_range_report(result, attempt);
    }

private:
    Problem problem_;
    StressTest tester_;
};

}  // namespace

std::unique_ptr<Task> make_stress_task(Engine& engine, ReceivedFiles& files, const json& plan) {
    return std::make_unique<StressTask>(engine, files, plan);
}

}  // namespace gavel::cluster
