#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "cluster/client/client.h"
#include "testgen/stress/range.h"

// A job is one range of cases. The worker builds a StressTest and calls run_range(), as a local run does.
namespace gavel::cluster {

class ReceivedFiles;
class Task;

// For one search. All that it is given must outlive it.
std::unique_ptr<RangeRunner> make_remote_runner(Client& client, const Problem& problem, const Languages& languages,
                                                const CaseSources& sources, const SourceFiles& solution);

std::unique_ptr<Task> make_stress_task(Engine& engine, ReceivedFiles& files, const nlohmann::json& plan);

}  // namespace gavel::cluster
