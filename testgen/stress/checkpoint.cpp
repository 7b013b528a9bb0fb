#include "testgen/stress/checkpoint.h"

#include <nlohmann/json.hpp>

#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

using nlohmann::json;

constexpr int checkpoint_version = 1;

Path checkpoint_path(const Rig& rig, const SearchOptions& options) {
    const char* const worst = !options.worst ? "" : *options.worst == Cost::time ? "time" : "memory";
    const std::string key = Hasher().add(rig.key()).add(options.keep_going ? "keep going" : "stop").add(worst).hex();
    return cache_folder("stress") / (key + ".json");
}

// The case itself follows from its number.
json trial_to_json(const Trial& trial) {
    return {{"number", trial.number},
            {"verdict", to_string(trial.result.verdict)},
            {"message", valid_utf8(trial.result.message)},
            {"cpu_us", trial.result.cpu.count()},
            {"memory", trial.result.memory.count}};
}

Trial trial_from_json(const json& stored, const CaseSource& source) {
    const auto number = stored.at("number").get<std::uint64_t>();
    return {number,
            source.make(number),
            {.verdict = parse_verdict(stored.at("verdict").get<std::string>()).value(),
             .cpu = Duration(stored.at("cpu_us").get<std::int64_t>()),
             .memory = {stored.at("memory").get<std::uint64_t>()},
             .message = stored.at("message").get<std::string>()}};
}

Tally tally_from_json(const json& stored, const CaseSource& source) {
    Tally tally = Tally::empty_for(source);
    for (std::size_t at = 0; at < tally.classes.size(); ++at) {
        tally.cases += tally.classes[at].tried = stored.at("classes").at(at).at(0).get<std::uint64_t>();
        tally.classes[at].failed = stored.at("classes").at(at).at(1).get<std::uint64_t>();
    }
    if (tally.failures() > 0) tally.first_failure = trial_from_json(stored.at("first_failure"), source);
    for (const json& trial : stored.at("costliest")) tally.costliest.push_back(trial_from_json(trial, source));
    tally.most_cpu = Duration(stored.at("most_cpu_us").get<std::int64_t>());
    tally.most_memory = {stored.at("most_memory").get<std::uint64_t>()};
    tally.workers = stored.at("workers").get<std::set<std::string>>();
    tally.failure_worker = stored.at("failure_worker").get<std::string>();
    if (stored.contains("isolation")) tally.weakest_isolation = parse_isolation(stored["isolation"].get<std::string>());
    return tally;
}

}  // namespace

Checkpoint::Checkpoint(const Rig& rig, const SearchOptions& options)
    : source_(rig.source()), path_(checkpoint_path(rig, options)) {}

std::optional<Tally> Checkpoint::load() const {
    try {
        const json stored = json::parse(read_file(path_, mebibytes(1)));
        if (stored.at("version") != checkpoint_version) return std::nullopt;
        Tally tally = tally_from_json(stored, source_);
        if (stored.at("cases") != tally.cases || tally.cases > reference::board_count) return std::nullopt;
        return tally;
    } catch (const std::exception&) {
        return std::nullopt;  // starting afresh is always right
    }
}

void Checkpoint::save(const Tally& tally) {
    json stored{{"version", checkpoint_version},
                {"cases", tally.cases},
                {"costliest", json::array()},
                {"most_cpu_us", tally.most_cpu.count()},
                {"most_memory", tally.most_memory.count},
                {"workers", tally.workers},
                {"failure_worker", tally.failure_worker}};
    if (tally.weakest_isolation) stored["isolation"] = to_string(*tally.weakest_isolation);
    for (const ClassTally& each : tally.classes) stored["classes"].push_back({each.tried, each.failed});
    if (tally.first_failure) stored["first_failure"] = trial_to_json(*tally.first_failure);
    for (const Trial& trial : tally.costliest) stored["costliest"].push_back(trial_to_json(trial));
    make_folder(path_.parent_path());  // the cache may be cleared at any time
    write_file(path_, stored.dump());
    saved_ = Clock::now();
}

void Checkpoint::save_if_due(const Tally& tally) {
    if (since(saved_) >= std::chrono::seconds(1)) save(tally);
}

void Checkpoint::remove() const {
    std::error_code ignored;
    fs::remove(path_, ignored);
}

}  // namespace gavel
