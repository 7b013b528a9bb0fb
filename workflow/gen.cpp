#include "workflow/gen.h"

#include <fmt/core.h>
#include <unistd.h>

#include "testgen/gate/gate.h"
#include "testgen/gate/reference.h"
#include "testgen/plan/manifest.h"

namespace gavel {
namespace {

Path folder_to_generate(const GenOptions& options, const Problem& problem) {
    if (const auto& out = options.out) {
        if (fs::exists(*out) && !fs::is_directory(*out))
            throw InputError("--out: " + out->string() + " is not a folder");
        return *out;
    }
    const Path& own = problem.new_test_folder;
    if (own.empty()) throw InputError("tests cannot be kept in a zip or a Polygon package; give --out DIR");
    if (!options.check && fs::exists(own) && ::access(own.c_str(), W_OK) != 0) {
        throw InputError(own.string() + " is read-only; give --out DIR, or --check to compare with it");
    }
    return own;
}

std::size_t count_tests(const Plan& plan) {
    std::size_t count = 0;
    for (const PlannedTest& test : plan.tests()) {
        if (test.written_whole == nullptr && plan.covers(test.name)) ++count;
        for (const std::string& copy : test.copies) count += plan.covers(copy) ? 1 : 0;
    }
    return count;
}

TestChanges changes_for_gate(const Problem& problem, const StagedTests& staged) {
    const auto path_of = [&](const std::string& name) { return (problem.new_test_folder / name).lexically_normal(); };
    TestChanges changes;
    for (const auto& test : staged.changed) {
        changes.written[path_of(test.first + ".in")] = [&problem, &test] {
            const Test like = new_test(problem, test_name_for(problem, test.first));
            return open_case(problem.rules,
                             {.input = test.second.input, .answer = test.second.answer, .options = like.options});
        };
    }
    for (const std::string& file : staged.removed) {
        if (file.ends_with(".in")) changes.removed.insert(path_of(file));
    }
    return changes;
}

// The generated answers are the problem's own reference's, and another's only where it is about to replace them.
void require_sound_reference(const GenOptions& options, Workspace& workspace, const Plan& plan,
                             const Source& reference) {
    const Problem& problem = workspace.problem();
    const Path folder = folder_of_tests(problem);
    const Manifest generated = load_generated(folder, folder != problem.root);
    const auto makes_it = [&](const Test& test) {
        Path file = Path(test.answer).lexically_relative(folder);
        return generated.lists(file) &&
               (!options.sources.reference || (!options.out && plan.covers(file.replace_extension())));
    };
    const auto failure =
        reference_fails_tests(workspace.engine(), problem, reference, workspace.store(), workspace.jobs(), makes_it);
    if (failure) throw InputError(*failure + ". Nothing was changed");
}

}  // namespace

GenResult generate(const GenOptions& options, const Events& events) {
    Workspace workspace(
        options.on, {.require_tests = false, .reads = Reads::programs, .for_its_plan = !options.sources.spec}, events);
    const Problem& problem = workspace.problem();
    const Path folder = folder_to_generate(options, problem);
    PlanSources sources = options.sources;
    if (sources.reference) sources.reference = workspace.submission({}, sources.reference->path);
    const Plan plan(workspace.engine(), problem,
                    {options.seed, options.count, options.out.has_value(), sources, options.tests, options.check},
                    workspace.store());
    if (const std::optional<std::string> pattern = plan.unmatched_pattern()) {
        throw InputError(fmt::format("--tests: no test of the plan matches {}; its tests are called like {}",
                                     in_quotes(*pattern), options.out ? "01-NAME" : "secret/GROUP/01-NAME"));
    }
    const Stage stage = options.check ? Stage::checking : Stage::generating;
    FolderJob job{folder, workspace.jobs(), events.warn, [&](std::size_t done) {
                      events.progress({stage, done, plan.tests().size()});
                  }};
    std::optional<Gate> gate;
    if (!options.check && !options.out) {
        gate.emplace(
            workspace.engine(), problem,
            GateOptions{.spec = sources.spec, .jobs = job.jobs, .for_plan = true, .store = &workspace.store()});
    }
    job.approve = [&](const StagedTests& staged) {
        const std::optional<Source> answered_by = sources.reference ? sources.reference : reference_solution(problem);
        if (answered_by) require_sound_reference(options, workspace, plan, *answered_by);
        if (gate) gate->check_planned(changes_for_gate(problem, staged), answered_by ? answered_by->path : Path());
    };
    Drift drift = options.check ? check_tests(plan, job) : write_tests(plan, job);
    if (gate && (options.count || sources.spec || !sources.where.empty() || plan.seed() != problem.settings.seed)) {
        events.warn(
            "these are not the tests that gavel.yaml describes, so gavel verify will report them until it does");
    }
    return {problem.name, folder, plan.seed(), count_tests(plan), std::move(drift)};
}

}  // namespace gavel
