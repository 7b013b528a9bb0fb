#include "cluster/jobs/parcel.h"
#include "cluster/jobs/range_report.h"
#include "cluster/jobs/stressing.h"
#include "cluster/worker/task.h"

namespace gavel::cluster {
namespace {

Problem unpack_stress_problem(const json& plan, ReceivedFiles& files) {
    Problem problem = unpack_rules(field(plan, "rules"), files);
    problem.new_test_options = unpack_options(field(plan, "options"), files);
    problem.settings.reference = text_at(plan, "built_in");  // the name of a solver in this program, not of a package
    for (const json& tool : list_at(plan, "validators", 1000)) problem.validators.push_back(unpack_tool(tool, files));
    return problem;
}

CaseSpec unpack_spec(const json& plan, ReceivedFiles& files) {
    CaseSpec spec{.seed = count_at(plan, "seed"),
                  .most_cases = count_at(plan, "most_cases"),
                  .tool_time = duration_at(plan, "tool_time")};
    for (const json& generator : list_at(plan, "generators", 10'000)) {
        spec.generators.push_back({unpack_source(field(generator, "source"), files), words_at(generator, "arguments")});
    }
    if (plan.contains("reference")) spec.reference = unpack_source(plan["reference"], files);
    if (plan.contains("validator")) spec.validator = unpack_source(plan["validator"], files);
    return spec;
}

// It compiled on the client, so a failure here is this host's.
Program build_solution(Engine& engine, const Problem& problem, const SourceFiles& source) {
    Build build = engine.builder.build(source, problem.compile_limits);
    if (!build.program) throw JudgeError("the solution does not compile:\n" + build.log.substr(0, 4000));
    return std::move(*build.program);
}

class StressTask final : public Task {
public:
    StressTask(Engine& engine, ReceivedFiles& files, const json& plan)
        : problem_(unpack_stress_problem(plan, files)),
          rig_(engine, problem_, unpack_spec(plan, files),
               build_solution(engine, problem_, unpack_files(field(plan, "solution"), files))) {}

    void perform(const json& order, Attempt& attempt) const override {
        const auto start = Clock::now();
        RangeResult result = run_range(rig_, unpack_range(order), [&](std::uint64_t) {
            attempt.check();
            return true;
        });
        send_range_report({std::move(result), since(start)}, attempt);
    }

private:
    Problem problem_;
    Rig rig_;
};

}  // namespace

std::unique_ptr<Task> make_stress_task(Engine& engine, ReceivedFiles& files, const json& plan) {
    return std::make_unique<StressTask>(engine, files, plan);
}

}  // namespace gavel::cluster
