#include "testgen/stress/checkpoint.h"

#include <nlohmann/json.hpp>

#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

using nlohmann::json;

constexpr int checkpoint_version = 2;

Path checkpoint_path(const StressTest& tester, const StressOptions& options) {
    const char* const worst = !options.worst ? "" : *options.worst == Cost::time ? "time" : "memory";
    const std::string key = Hasher().add(tester.key()).add(options.keep_going ? "keep going" : "stop").add(worst).hex();
    return cache_folder("stress") / (key + ".json");
}

// The case itself follows from its number.
json case_result_to_json(const CaseResult& tried_case) {
    return {{"number", tried_case.number},
            {"verdict", to_string(tried_case.result.verdict)},
            {"message", valid_utf8(tried_case.result.message)},
            {"cpu_us", tried_case.result.cpu.count()},
            {"memory", tried_case.result.memory.count}};
}

CaseResult case_result_from_json(const json& stored, const Cases& cases) {
    const auto number = stored.at("number").get<std::uint64_t>();
    return {number,
            cases.make(number),
            {.verdict = parse_verdict(stored.at("verdict").get<std::string>()).value(),
             .cpu = Duration(stored.at("cpu_us").get<std::int64_t>()),
             .memory = {stored.at("memory").get<std::uint64_t>()},
             .message = stored.at("message").get<std::string>()}};
}

Tally tally_from_json(const json& stored, const Cases& cases) {
    Tally tally = Tally::empty_for(*cases.inputs);
    for (std::size_t at = 0; at < tally.classes.size(); ++at) {
        tally.cases += tally.classes[at].tried = stored.at("classes").at(at).at(0).get<std::uint64_t>();
        tally.classes[at].failed = stored.at("classes").at(at).at(1).get<std::uint64_t>();
    }
    if (tally.failures() > 0) tally.first_failure = case_result_from_json(stored.at("first_failure"), cases);
    for (const json& tried_case : stored.at("costliest"))
        tally.costliest.push_back(case_result_from_json(tried_case, cases));
    tally.most_cpu = Duration(stored.at("most_cpu_us").get<std::int64_t>());
    tally.most_memory = {stored.at("most_memory").get<std::uint64_t>()};
    stored.at("unanswered").get_to(tally.checked.unanswered);
    tally.workers = stored.at("workers").get<std::set<std::string>>();
    tally.failure_worker = stored.at("failure_worker").get<std::string>();
    if (stored.contains("isolation")) tally.weakest_isolation = parse_isolation(stored["isolation"].get<std::string>());
    return tally;
}

}  // namespace

Checkpoint::Checkpoint(const StressTest& tester, const StressOptions& options)
    : cases_(tester.cases()), path_(checkpoint_path(tester, options)) {}

std::optional<Tally> Checkpoint::load() const {
    try {
        const json stored = json::parse(read_file(path_, mebibytes(1)));
        if (stored.at("version") != checkpoint_version) return std::nullopt;
        Tally tally = tally_from_json(stored, cases_);
        if (stored.at("cases") != tally.cases || tally.cases > cases_.inputs->count()) return std::nullopt;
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
                {"unanswered", tally.checked.unanswered},
                {"workers", tally.workers},
                {"failure_worker", tally.failure_worker}};
    if (tally.weakest_isolation) stored["isolation"] = to_string(*tally.weakest_isolation);
    for (const ClassTally& each : tally.classes) stored["classes"].push_back({each.tried, each.failed});
    if (tally.first_failure) stored["first_failure"] = case_result_to_json(*tally.first_failure);
    for (const CaseResult& tried_case : tally.costliest) stored["costliest"].push_back(case_result_to_json(tried_case));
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
