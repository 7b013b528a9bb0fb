#include "workflow/watch/saved_findings.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/plain.h"
#include "testgen/stress/findings.h"
#include "workflow/watch/samples.h"

namespace gavel {
namespace {

constexpr std::string_view pasted_label = "pasted";

// The problem. The solution's own folder and its tests/ may serve many, so there the solution stands for the problem.
Path subject_of(const std::optional<std::string>& problem, const Path& solution) {
    const auto real = [](const Path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    const Path own = real(fs::absolute(solution).parent_path());
    const Path folder = problem ? real(*problem) : own;
    const bool is_own =
        folder == own || (folder.parent_path() == own && is_named_like_a_test_folder(folder.filename()));
    return is_own ? real(solution) : folder;
}

// wa-1.replay, and then wa-1.2.replay and so on if the same case is found for other problems.
Path replay_file(Path input, unsigned number) {
    return input.replace_extension(number == 1 ? ".replay" : fmt::format(".{}.replay", number));
}

// The command is "gavel stress [PROBLEM] SOLUTION --replay ...".
bool replays_for(const Path& file, const Path& subject) {
    const std::string command = replace_all(read_file(file, kibibytes(256)), R"('\'')", R"('"'"')");
    const Words words = in_context(file.string(), [&] { return split_words(command); });
    const auto before_flag = std::ranges::find(words, "--replay") - words.begin();
    if (before_flag == 3) {
        const Path solution = subject_of(std::nullopt, words[2]);
        return solution == subject || (solution.parent_path() == subject.parent_path() && fs::is_directory(subject) &&
                                       is_named_for(solution, subject));
    }
    return before_flag == 4 && subject_of(words[2], words[3]) == subject;
}

// The number of the case's replay file for that subject, or else the first that is free.
unsigned replay_number(const Path& input, const Path& subject) {
    unsigned number = 1;
    while (fs::exists(replay_file(input, number)) && !replays_for(replay_file(input, number), subject)) ++number;
    return number;
}

bool is_finding_for(const Path& input, const Path& subject) {
    const unsigned number = replay_number(input, subject);
    if (fs::exists(replay_file(input, number))) return true;
    // A test that has no command was put there by hand.
    return number == 1 && input.extension() == ".in" && !input.filename().string().starts_with("original-");
}

}  // namespace

std::vector<Test> saved_findings(const StressJob& job, const Problem& problem) {
    if (!fs::is_directory(job.save)) return {};
    const Path subject = subject_of(job.on.problem, job.solution);
    std::multimap<fs::file_time_type, Test, std::greater<>> by_age;
    for (const Path& input : list_folder(job.save)) {
        const Path answer = Path(input).replace_extension(".ans");
        const bool answered = input.extension() == ".in" && fs::is_regular_file(answer);
        if ((!answered && input.extension() != ".txt") || !is_finding_for(input, subject)) continue;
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

void claim_finding(const StressJob& job, const Path& input) {
    AtomicFile file(replay_file(input, replay_number(input, subject_of(job.on.problem, job.solution))));
    file.write(job.replay_command(job, input) + '\n');
    file.commit_if_new();
}

Path save_pasted_finding(const StressJob& job, const Case& test) {
    Path input = save_case(job.save, pasted_label, test);
    claim_finding(job, input);
    return input;
}

}  // namespace gavel
