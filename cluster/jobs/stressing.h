#pragma once

#include <memory>

#include "cluster/client/client.h"
#include "cluster/worker/received_files.h"
#include "testgen/stress/range.h"

// A job is one range of cases. The worker builds a StressTest and calls run_range(), as a local run does.
namespace gavel::cluster {

constexpr std::uint64_t largest_range = 5000;

struct StressPlan {
    JudgingRules rules;
    TestOptions options;
    std::string built_in;  // the name of a solver in this program, not of a package
    Source solution;
    CaseSources cases;
    std::optional<SpecText> own_spec;
    std::vector<Tool> validators;
};

GAVEL_FIELDS(StressPlan, rules, options, built_in, solution, cases, own_spec, validators)

// For one search. All that it is given must outlive it.
std::unique_ptr<RangeRunner> make_remote_runner(Client& client, const Problem& problem, const Languages& languages,
                                                const CaseSources& sources, const SourceFiles& solution);

Task make_stress_task(Engine& engine, ReceivedFiles& files, const std::string& plan);

}  // namespace gavel::cluster
