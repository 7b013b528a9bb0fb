#include "workflow/verify/history.h"

#include <map>

#include "workflow/verify/verify.h"

namespace gavel {
namespace {

struct PastRun {
    std::optional<VerdictChange::Standing> standing;  // none until it has run on all tests
    std::map<std::string, Verdict> tests;             // by folder and input
};

GAVEL_FIELDS(PastRun, standing, tests)

using History = std::map<std::string, PastRun>;  // by submission

}  // namespace

std::vector<VerdictChange> update_history(const Path& place, const Problem& problem, const Words& input_hashes,
                                          const std::vector<ExampleRun>& runs, bool whole, const Warn& warn) {
    Store store(warn);  // the job's own may reuse nothing
    const auto stored = store_key<History>("verdicts", place.native());
    History history = store.find(stored).value_or(History{});
    const bool first_time = history.empty();
    std::vector<VerdictChange> changes;
    for (const ExampleRun& run : runs) {
        if (!run.skipped.empty()) continue;
        const auto [entry, is_new] = history.try_emplace(run.example->name);
        PastRun& past = entry->second;
        VerdictChange change{run.example->name, past.standing, {run.outcome.verdict, run.outcome.score}};
        std::map<std::string, Verdict> tests = whole ? std::map<std::string, Verdict>{} : past.tests;
        for (std::size_t index = 0; index < run.cells.size(); ++index) {
            const std::string& name = problem.tests[index].name;
            const std::string key = Path(name).replace_filename(input_hashes[index].substr(0, 16));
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
    store.save(stored, history);
    return changes;
}

}  // namespace gavel
