#include "workflow/suspects.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/build_submission.h"
#include "checker/submissions/discover.h"
#include "checker/support/parallel.h"

namespace gavel {
namespace {

struct Entrant {
    std::string name;
    Source source;
    bool expects_time_out = false;
    ExampleBuild build;
};

Entrant entrant_of(const Problem& problem, const Source& source) {
    return {source.path.lexically_relative(problem.root), source};
}

void build_entrants(Workspace& workspace, std::vector<Entrant>& entrants) {
    Engine& engine = workspace.engine();
    std::atomic<std::size_t> built{0};
    parallel_for(workspace.jobs(), entrants.size(), [&](std::size_t at) {
        entrants[at].build = build_example(engine, workspace.problem().rules, entrants[at].source);
        workspace.events().progress({Stage::checking, ++built, entrants.size(), "building"});
    });
    for (const Entrant& entrant : entrants) {
        if (!entrant.build.skipped.empty())
            engine.warn(fmt::format("{} is left out: {}", entrant.name, entrant.build.skipped));
    }
}

bool should_fail(const Expectation& expectation) {
    return expectation.partial || (!expectation.required.empty() && !expectation.required.contains(Verdict::AC));
}

}  // namespace

void gather_solutions(const StrengthenJob& job, Workspace& workspace, std::deque<strength::Solution>& solutions) {
    const Problem& problem = workspace.problem();
    std::vector<Entrant> entrants;
    const std::optional<Source> main = reference_solution(problem);
    if (main) entrants.push_back(entrant_of(problem, *main));
    for (const Example& example : problem.examples) {
        if (example.is_solution() && (!main || main->path != example.source.path))
            entrants.push_back(entrant_of(problem, example.source));
    }
    if (const std::optional<Source>& given = job.sources.reference; given && entrants.empty())
        entrants.push_back({given->path, workspace.submission({}, given->path)});
    if (entrants.empty())
        throw InputError(problem.name + " has no accepted solution; give a trusted one with --ref PROGRAM");

    build_entrants(workspace, entrants);
    std::ranges::stable_sort(entrants, std::greater(), [](const Entrant& each) {
        return each.build.program && is_c_or_cpp(each.build.program->language);
    });
    Engine& engine = workspace.engine();
    for (const Entrant& entrant : entrants) {
        if (entrant.build.program) {
            solutions.emplace_back(engine, problem.rules, entrant.name, read_source(entrant.source, engine.languages),
                                   *entrant.build.program);
        } else if (entrant.build.skipped.empty()) {
            engine.warn(entrant.name + " is left out, as it does not compile");
        }
    }
    if (solutions.empty()) throw JudgeError("no solution of " + problem.name + " can be built here");
}

std::size_t gather_submissions(const StrengthenJob& job, Workspace& workspace,
                               std::deque<strength::Suspect>& suspects) {
    const Problem& problem = workspace.problem();
    std::vector<Entrant> entrants;
    Discovery found;
    if (!job.submissions.empty()) {
        found = find_submissions(job.submissions, workspace.submission(job.submission, {}),
                                 workspace.engine().languages, {.problem_root = problem.root});
    }
    for (const Submission& submission : found.submissions) entrants.push_back({submission.path, submission.source});
    for (const Example& example : problem.examples) {
        if (example.is_solution() || std::ranges::none_of(example.expectations, should_fail)) continue;
        const auto is_it = [&](const Entrant& given) {
            std::error_code missing;
            return fs::equivalent(given.source.path, example.source.path, missing);
        };
        if (std::ranges::any_of(entrants, is_it)) continue;
        entrants.push_back(entrant_of(problem, example.source));
        entrants.back().expects_time_out = std::ranges::any_of(
            example.expectations, [](const Expectation& each) { return each.required == Verdicts{Verdict::TLE}; });
    }
    build_entrants(workspace, entrants);
    std::size_t not_built = 0;
    for (const Entrant& entrant : entrants) {
        if (entrant.build.program) {
            suspects.emplace_back(entrant.name, *entrant.build.program, problem.rules).expects_time_out =
                entrant.expects_time_out;
        } else {
            ++not_built;
        }
    }
    return not_built;
}

}  // namespace gavel
