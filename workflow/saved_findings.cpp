#include "workflow/saved_findings.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "checker/problem/plain.h"
#include "checker/support/interrupt.h"
#include "workflow/watch/samples.h"

namespace gavel {
namespace {

constexpr std::string_view version_heading = "version 1\n";

// Those after the heading that are not empty.
Words lines_of_version_1(const Path& file) {
    const std::string text = replace_all(read_file(file, mebibytes(1)), "\r\n", "\n");
    if (!text.starts_with(version_heading))
        throw InputError(file.string() + ": line 1: expected \"version 1\"; was it written by a later Gavel?");
    Words lines;
    for (const std::string_view line : split(std::string_view(text).substr(version_heading.size()), '\n')) {
        if (!line.empty()) lines.emplace_back(line);
    }
    return lines;
}

Path real_path_of(const Path& path) {
    return fs::weakly_canonical(fs::absolute(path));
}

// The problem. The solution's own folder and its tests/ may serve many, so there the solution stands for the problem.
Path owner_for(const std::optional<std::string>& problem, const Path& solution) {
    const Path own = real_path_of(fs::absolute(solution).parent_path());
    const Path folder = problem ? real_path_of(*problem) : own;
    const bool is_own =
        folder == own || (folder.parent_path() == own && is_named_like_a_test_folder(folder.filename()));
    return is_own ? real_path_of(solution) : folder;
}

// A finding of 0.2.0 has only "gavel stress [PROBLEM] SOLUTION --replay ...", in NAME.replay, NAME.2.replay and on.
std::set<Path> owners_in_old_commands(const Path& input) {
    std::set<Path> owners;
    Path file = Path(input).replace_extension(".replay");
    for (unsigned next = 2; fs::exists(file); file = Path(input).replace_extension(fmt::format(".{}.replay", next++))) {
        const std::string command = replace_all(read_file(file, kibibytes(256)), R"('\'')", R"('"'"')");
        const Words words = in_context(file.string(), [&] { return split_words(command); });
        const auto flag = std::ranges::find(words, "--replay");
        const auto place = flag - words.begin();
        if (place == 3 || place == 4)
            owners.insert(owner_for(place == 4 ? std::optional(words[2]) : std::nullopt, flag[-1]));
    }
    return owners;
}

std::set<Path> owners_of(const Path& input) {
    const Path file = Path(input).replace_extension(".owners");
    if (!fs::exists(file)) return owners_in_old_commands(input);
    std::set<Path> owners;
    for (const std::string& line : lines_of_version_1(file)) owners.insert(real_path_of(input.parent_path() / line));
    return owners;
}

bool is_finding_for(const Path& input, const Path& owner) {
    const std::set<Path> owners = owners_of(input);
    // A test that nobody owns was put there by hand.
    if (owners.empty()) return input.extension() == ".in" && !input.filename().string().starts_with("original-");
    return std::ranges::any_of(owners, [&](const Path& other) {
        return other == owner || (other.parent_path() == owner.parent_path() && fs::is_directory(owner) &&
                                  !fs::is_directory(other) && is_named_for(other, owner));
    });
}

// Stages <label>-<hash of the input>.in and .ans, unless the very same pair is there, and returns the input's path. A
// case with no answer is a .txt file, so that the folder stays one of whole tests.
Path stage_case(FileChange& change, const Path& folder, std::string_view label, const Case& test) {
    const auto is_free_for = [&](const std::string& name, const Blob& content) {
        const std::string stored = stored_fingerprint(folder / name);
        return stored.empty() || stored == fingerprint(content);
    };
    const std::string first_choice = fmt::format("{}-{}", label, fingerprint(test.input).substr(0, 6));
    for (int copy = 1;; ++copy) {
        const std::string stem = copy == 1 ? first_choice : fmt::format("{}-{}", first_choice, copy);
        const std::string input = stem + (test.answered ? ".in" : ".txt");
        if (!is_free_for(input, test.input) || (test.answered && !is_free_for(stem + ".ans", test.answer))) continue;
        if (!fs::exists(folder / input)) change.write(input, test.input);
        if (test.answered && !fs::exists(folder / (stem + ".ans"))) change.write(stem + ".ans", test.answer);
        return folder / input;
    }
}

// An input that was once a guess may since have been found again, and passed by a validator.
Path stage_found_case(FileChange& change, const Path& folder, std::string_view label, const FoundCase& found) {
    Path input = stage_case(change, folder, label, found.test);
    const std::string name = input.stem().string() + ".guess";
    if (found.guess) {
        std::string text(version_heading);
        for (const Assumed& each : *found.guess) text += each.needs + '\t' + each.seen + '\n';
        change.write(name, text, InTheWay::replace);
    } else if (fs::exists(folder / name)) {
        change.remove(name, InTheWay::replace);
    }
    return input;
}

}  // namespace

Guess saved_guess(const Path& input) {
    const Path file = Path(input).replace_extension(".guess");
    if (!fs::exists(file)) return std::nullopt;
    std::vector<Assumed> assumed;
    for (const std::string& line : lines_of_version_1(file)) {
        const std::size_t tab = line.find('\t');
        if (tab == std::string::npos)
            throw InputError(fmt::format("{}: assumption {}: expected a tab", file.string(), assumed.size() + 1));
        assumed.push_back({line.substr(0, tab), line.substr(tab + 1)});
    }
    return assumed;
}

Path save_case(const Path& folder, std::string_view label, const Case& test) {
    const Uninterrupted to_the_end;
    FileChange change(folder, Events().warn);
    Path input = stage_case(change, folder, label, test);
    change.commit();
    return input;
}

void check_save_folder(const Path& folder) {
    if (fs::exists(folder) && !fs::is_directory(folder))
        throw InputError("--save: " + folder.string() + " is not a folder");
}

SavedFinding save_finding(const StressJob& job, std::string_view label, const FoundCase& found,
                          const FoundCase* original, const Warn& warn) {
    const Uninterrupted to_the_end;
    FileChange change(job.save, warn);
    SavedFinding saved{stage_found_case(change, job.save, label, found)};
    if (original != nullptr) saved.original = stage_found_case(change, job.save, "original", *original);
    saved.replay = job.replay_command(job, saved.input);
    const std::string stem = saved.input.stem();
    if (!fs::exists(job.save / (stem + ".replay"))) change.write(stem + ".replay", saved.replay + '\n');

    std::set<Path> owners = owners_of(saved.input);
    if (owners.insert(owner_for(job.on.problem, job.solution)).second) {
        std::string text(version_heading);
        for (const Path& owner : owners) text += owner.lexically_relative(real_path_of(job.save)).string() + '\n';
        change.write(stem + ".owners", text, InTheWay::replace);
    }
    change.commit();
    return saved;
}

std::vector<Test> saved_findings(const StressJob& job, const Problem& problem, const Warn& warn) {
    if (!fs::is_directory(job.save)) return {};
    finish_change(job.save, warn);
    const Path owner = owner_for(job.on.problem, job.solution);
    std::multimap<fs::file_time_type, Test, std::greater<>> by_age;
    for (const Path& input : list_folder(job.save)) {
        const Path answer = Path(input).replace_extension(".ans");
        const bool answered = input.extension() == ".in" && fs::is_regular_file(answer);
        if ((!answered && input.extension() != ".txt") || !is_finding_for(input, owner)) continue;
        by_age.emplace(fs::last_write_time(input), Test{.name = Path(input).replace_extension(),
                                                        .input = input,
                                                        .answer = answered ? answer : Path(),
                                                        .sample = input.filename().string().starts_with(pasted_label),
                                                        .options = problem.new_test_options});
    }
    std::vector<Test> findings;
    findings.reserve(by_age.size());
    for (auto& entry : by_age) findings.push_back(std::move(entry.second));
    return findings;
}

}  // namespace gavel
