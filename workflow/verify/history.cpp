#include "workflow/verify/history.h"

#include <map>
#include <nlohmann/json.hpp>

#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "workflow/verify/verify.h"

namespace gavel {
namespace {

constexpr int history_version = 1;

struct PastRun {
    std::optional<VerdictChange::Standing> standing;  // none until it has run on all tests
    std::map<std::string, Verdict> tests;             // by folder and input
};

using History = std::map<std::string, PastRun>;  // by submission

Verdict verdict_from(const nlohmann::json& name) {
    const auto verdict = parse_verdict(name.get<std::string>());
    if (!verdict) throw InputError("no verdict");
    return *verdict;
}

// A file that is missing, damaged or newer only means that there is nothing to compare with.
History read_history(const Path& file) {
    History history;
    try {
        const nlohmann::json stored = nlohmann::json::parse(read_file(file, mebibytes(256)));
        if (stored.at("version") != history_version) return {};
        for (const auto& entry : stored.at("submissions").items()) {
            const nlohmann::json& value = entry.value();
            PastRun& past = history[entry.key()];
            if (value.contains("verdict")) past.standing = {verdict_from(value.at("verdict"))};
            if (past.standing && value.contains("score")) past.standing->score = value.at("score").get<double>();
            for (const auto& test : value.at("tests").items()) past.tests[test.key()] = verdict_from(test.value());
        }
        return history;
    } catch (const InputError&) {
    } catch (const nlohmann::json::exception&) {
    }
    return {};
}

void write_history(const Path& file, const History& history) {
    nlohmann::json submissions = nlohmann::json::object();
    for (const auto& [name, past] : history) {
        nlohmann::json& value = submissions[name] = {{"tests", nlohmann::json::object()}};
        if (past.standing) value["verdict"] = to_string(past.standing->verdict);
        if (past.standing && past.standing->score) value["score"] = *past.standing->score;
        for (const auto& [test, verdict] : past.tests) value["tests"][test] = to_string(verdict);
    }
    write_file(file, nlohmann::json{{"version", history_version}, {"submissions", submissions}}.dump());
}

}  // namespace

std::vector<VerdictChange> update_history(const Problem& problem, const Words& input_hashes,
                                          const std::vector<ExampleRun>& runs, bool whole) {
    // The first secret is the folder or the zip that the user named.
    const Path file = cache_folder("verdicts") / Hasher().add(problem.secrets.front().native()).hex();
    History history = read_history(file);
    const bool first_time = history.empty();
    std::vector<VerdictChange> changes;
    for (const ExampleRun& run : runs) {
        if (!run.skipped.empty()) continue;
        const auto [entry, is_new] = history.try_emplace(valid_utf8(run.example->name));
        PastRun& past = entry->second;
        VerdictChange change{run.example->name, past.standing, {run.outcome.verdict, run.outcome.score}};
        std::map<std::string, Verdict> tests = whole ? std::map<std::string, Verdict>{} : past.tests;
        for (std::size_t index = 0; index < run.cells.size(); ++index) {
            const std::string& name = problem.tests[index].name;
            const std::string key = valid_utf8(Path(name).replace_filename(input_hashes[index].substr(0, 16)).native());
            const auto found = past.tests.find(key);
            const auto before = found != past.tests.end() ? std::optional(found->second) : std::nullopt;
            const auto now = run.cells[index] ? run.cells[index]->verdict : before;
            if (!now) continue;
            tests[key] = *now;
            if (before.value_or(Verdict::AC) != *now) change.tests.push_back({name, before, *now});
        }
        const bool moved = whole && past.standing && past.standing != change.now;
        const auto was_judged = [](const VerdictChange::OnTest& test) { return test.before.has_value(); };
        // New tests that a wrong submission fails too are no news.
        if (!moved) std::erase_if(change.tests, std::not_fn(was_judged));
        if (!moved && !is_new) change.before = change.now;
        if (whole) past.standing = change.now;
        past.tests = std::move(tests);
        if (moved || !change.tests.empty() || (is_new && !first_time)) changes.push_back(std::move(change));
    }
    write_history(file, history);
    return changes;
}

}  // namespace gavel
