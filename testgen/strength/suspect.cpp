#include "testgen/strength/suspect.h"

#include <algorithm>

#include "checker/support/text.h"

namespace gavel::strength {

std::vector<ChangedLine> changed_lines(std::string_view source, std::vector<Edit> edits) {
    // An edit keeps the line ends that it covers, so that the lines of both texts stay in step.
    const auto line_ends = [](std::string_view text) { return std::ranges::count(text, '\n'); };
    for (Edit& edit : edits) {
        const auto lost = line_ends(source.substr(edit.begin, edit.end - edit.begin)) - line_ends(edit.text);
        if (lost > 0) edit.text.append(static_cast<std::size_t>(lost), '\n');
    }
    const std::string mutant = edited(source, edits);
    const std::vector<std::string_view> before = split(source, '\n');
    const std::vector<std::string_view> after = split(mutant, '\n');
    std::vector<ChangedLine> lines;
    for (std::size_t at = 0; at < before.size(); ++at) {
        if (before[at] != after[at])
            lines.push_back({at + 1, std::string(trim(before[at])), std::string(trim(after[at]))});
    }
    // Such as an empty statement that is dropped.
    if (lines.empty()) {
        const std::size_t number = line_at(source, edits.front().begin);
        lines.push_back({number, std::string(trim(before[number - 1])), std::string(trim(after[number - 1]))});
    }
    return lines;
}

std::optional<SourceChange> Suspect::change() const {
    if (solution == nullptr) return std::nullopt;
    return SourceChange{mutation()->change, changed_lines(solution->text(), mutation()->edits)};
}

const Program* Suspect::program() {
    const std::lock_guard lock(mutex_);
    if (!program_) program_ = solution->build(number);
    return *program_ ? &**program_ : nullptr;
}

Screening Suspect::screen(const Judge& judge, const Case& test, const Baseline* baseline) {
    using namespace std::chrono_literals;
    const auto switched = baseline != nullptr && baseline->probes_work ? solution->switched_to(number) : std::nullopt;
    if (!switched && program() == nullptr) return {{Verdict::CE}};
    Limits allowed = limits;
    // A mutant that loops is stopped long before the problem's own limit.
    if (baseline != nullptr)
        allowed.cpu = std::min(limits.cpu, 50ms + std::min<Duration>(10 * baseline->cpu, 3 * baseline->cpu + 200ms));
    std::string errors;
    const TestResult result = judge.judge(switched ? *switched : *program(), allowed, test, nullptr, &errors);
    if (result.verdict != Verdict::AC)
        return {result, result.verdict == Verdict::TLE && (switched || allowed.cpu < limits.cpu)};
    const bool strays = switched && solution->trace_in(errors).path != baseline->trace.path;
    return {result, false, strays || result.cpu > std::max<Duration>(allowed.cpu / 2, 20ms)};
}

}  // namespace gavel::strength
