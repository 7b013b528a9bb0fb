#pragma once

#include <functional>
#include <memory>
#include <nlohmann/json_fwd.hpp>

#include "checker/grade/batch/ledger.h"
#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "cluster/client/client.h"

// A job is one submission. The worker calls grade_locally(), as a local run does, with a ledger that passes everything
// on to the client's.
namespace gavel::cluster {

class ReceivedFiles;
class Task;

// Takes the place of grade_locally(). A job's results enter the ledger together, when one worker has sent them all;
// `progress` is told how many tests have run and are not in it yet. `all_tests` must be the ledger's own setting.
void grade_remotely(Client& client, const Problem& problem, const Languages& languages, Ledger& ledger, bool all_tests,
                    const std::function<void(std::size_t)>& progress);

std::unique_ptr<Task> make_grading_task(Engine& engine, ReceivedFiles& files, const nlohmann::json& plan);

}  // namespace gavel::cluster
