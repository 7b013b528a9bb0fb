#include "cluster/worker/joined_run.h"

#include <fmt/core.h>

#include "cluster/jobs/grading.h"
#include "cluster/jobs/stressing.h"

namespace gavel::cluster {
namespace {

constexpr Bytes largest_plan = mebibytes(128);

}  // namespace

const Task& JoinedRun::task(Engine& engine) {
    const std::lock_guard lock(mutex_);
    if (task_) return *task_;
    const json plan = decode(files_.read(plan_, largest_plan), largest_plan);
    const std::string kind = text_at(plan, "kind");
    if (kind != "grade" && kind != "stress") throw BadMessage("jobs of the kind " + in_quotes(kind) + " are not known");
    task_ = kind == "grade" ? make_grading_task(engine, files_, plan) : make_stress_task(engine, files_, plan);
    return *task_;
}

std::string JoinedRun::perform(Engine& engine, const Presence& worker, std::uint64_t job, const Message& message) {
    Attempt attempt(link, job, worker);
    std::string fault;
    bool setting_up = false;
    try {
        if (message.deliveries > most_deliveries) {
            throw JudgeError(fmt::format("{} workers in turn died or were stopped during this job", most_deliveries));
        }
        setting_up = true;
        const Task& work = task(engine);
        setting_up = false;
        work.perform(decode(message.data), attempt);
        attempt.finish();
        return "";
    } catch (const std::runtime_error& error) {
        fault = error.what();
    } catch (const json::exception& error) {
        fault = BadMessage(error.what()).what();
    } catch (const std::logic_error& error) {  // a number in a message was out of some range
        fault = BadMessage(error.what()).what();
    }
    attempt.fail(fault, setting_up);
    return fault;
}

}  // namespace gavel::cluster
