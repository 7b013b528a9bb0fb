#include "cli/report/feedback_summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <compare>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>

#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

// "2 to 5, 9"
std::string number_ranges(const std::vector<std::size_t>& numbers) {
    constexpr std::size_t most_ranges = 12;
    Words ranges;
    std::size_t first = 0;
    while (first < numbers.size() && ranges.size() < most_ranges) {
        std::size_t last = first;
        while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
        if (last == first + 1) last = first;
        ranges.push_back(last == first ? std::to_string(numbers[first])
                                       : fmt::format("{} to {}", numbers[first], numbers[last]));
        first = last + 1;
    }
    return join(ranges, ", ") + (first < numbers.size() ? fmt::format(" and {} more", numbers.size() - first) : "");
}

// Tests of one kind share a line of the summary. Failed tests come before those with part of the points.
struct FailureKind {
    bool is_accepted;
    Verdict verdict;
    bool idle;
    bool sent_nothing;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy takes the 0 of a comparison for a pointer.
    auto operator<=>(const FailureKind&) const = default;
};

std::string meaning_of(const FailureKind& kind, const TestRecord& example, const Limits& limits) {
    switch (kind.verdict) {
        case Verdict::AC:
            return "The checker accepted the output, but gave it less than the test is worth.";
        case Verdict::TLE:
            if (!kind.idle) return fmt::format("It used more than {} of CPU time.", format_duration(limits.cpu));
            return fmt::format(
                "It was waiting, for input or in a sleep, and was stopped after {}. Waiting uses almost no CPU time, "
                "which is why its time is under the limit.",
                format_duration(example.wall));
        case Verdict::MLE:
            return fmt::format("It needed more than {} of memory{}.", format_size(limits.memory),
                               example.memory < limits.memory ? ", and was stopped before it got that much" : "");
        case Verdict::OLE:
            return "It wrote more than is allowed, as a loop that prints without end does.";
        case Verdict::RTE:
            return "It crashed, or ended with a status other than 0.";
        case Verdict::JE:
            return "This is no fault of your program.";
        default:
            return "";
    }
}

}  // namespace

PublicNames::PublicNames(const Problem& problem) : problem_(problem), holds_secret_(problem.groups.size()) {
    std::size_t secrets = 0;
    for (const Test& test : problem.tests) {
        numbers_.push_back(test.sample ? 0 : ++secrets);
        for (std::size_t group = test.group; !test.sample && !holds_secret_[group];
             group = problem.groups[group].parent)
            holds_secret_[group] = true;
    }
    for (std::size_t group = 1; group < problem.groups.size(); ++group) {
        const std::string& name = problem.groups[group].name;
        if (holds_secret_[group] && name != "secret") group_numbers_.emplace(name, group_numbers_.size() + 1);
    }
}

std::string PublicNames::of(std::size_t test) const {
    if (numbers_[test] != 0) return fmt::format("secret test {}", numbers_[test]);
    // A test that the problem shows may lie in a folder of secret ones.
    const Test& shown = problem_.tests[test];
    const bool among_secrets = shown.name.starts_with("secret/") && std::ranges::count(shown.name, '/') > 1;
    return among_secrets && holds_secret_[shown.group] ? "secret/..." + shown.name.substr(shown.name.rfind('/'))
                                                       : shown.name;
}

std::string PublicNames::of_group(const std::string& name) const {
    return group_numbers_.contains(name) ? fmt::format("group {}", group_numbers_.at(name)) : name;
}

std::vector<GroupResult> PublicNames::of(std::vector<GroupResult> groups) const {
    for (GroupResult& group : groups) {
        group.name = of_group(group.name);
        for (std::string& needed : group.needs) needed = of_group(needed);
    }
    return groups;
}

std::string PublicNames::of(const std::vector<std::size_t>& tests) const {
    constexpr std::size_t most_named = 4;
    Words samples;
    std::vector<std::size_t> secrets;
    for (const std::size_t test : tests) {
        if (numbers_[test] == 0) {
            samples.push_back(of(test));
        } else {
            secrets.push_back(numbers_[test]);
        }
    }
    Words parts;
    if (!samples.empty())
        parts.push_back(samples.size() > most_named ? plural(samples.size(), "sample") : join(samples, ", "));
    if (!secrets.empty())
        parts.push_back((secrets.size() == 1 ? "secret test " : "secret tests ") + number_ranges(secrets));
    return join(parts, " and ");
}

Json shortfalls_of(const BatchResult& batch, const SubmissionResult& submission, const PublicNames& names) {
    std::map<FailureKind, std::vector<const TestRecord*>> kinds;
    for (const TestRecord& record : submission.tests) {
        if (record.verdict == Verdict::AC && !partial_share(batch, record)) continue;
        const bool was_dialogue = batch.problem->rules.interactor && record.verdict != Verdict::JE;
        const std::optional<Evidence> evidence = was_dialogue ? batch.details(record).evidence : std::nullopt;
        kinds[{record.verdict == Verdict::AC, record.verdict, record.idle, evidence && evidence->sent_nothing()}]
            .push_back(&record);
    }
    Json shortfalls = Json::array();
    const auto add = [&](const std::string& headline, const std::string& meaning) {
        shortfalls.push_back({{"headline", headline}, {"meaning", meaning}});
    };
    for (const auto& [kind, records] : kinds) {
        std::vector<std::size_t> tests;
        for (const TestRecord* record : records) tests.push_back(record->test);
        std::string meaning = meaning_of(kind, *records.front(), submission.limits);
        if (kind.sent_nothing) meaning.append(meaning.empty() ? "" : " ").append(nothing_flushed);
        std::string what(kind.is_accepted ? "part of the points" : in_words(kind.verdict));
        what.front() = static_cast<char>(std::toupper(what.front()));
        add(fmt::format("{} on {}.", what, names.of(tests)), meaning);
    }
    for (const GroupResult& group : names.of(submission.outcome.groups)) {
        if (group.needs.empty() || !group.score) continue;
        add("No points for " + group.name + '.',
            fmt::format("It {}, whatever its own tests show.", format_needs(group)));
    }
    if (submission.luck)
        add("It passes only by luck.", "It reads a variable before setting it, and may fail elsewhere.");
    return shortfalls;
}

}  // namespace gavel::cli
