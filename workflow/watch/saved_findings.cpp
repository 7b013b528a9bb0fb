#include "workflow/watch/saved_findings.h"

#include <algorithm>

#include "testgen/stress/findings.h"

namespace gavel {
namespace {

constexpr std::string_view pasted_label = "pasted";

// The problem. Where there is none but the solution's folder, which may hold many, the solution stands for it.
Path subject_of(const std::optional<std::string>& problem, const Path& solution) {
    const auto real = [](const Path& path) { return fs::weakly_canonical(fs::absolute(path)); };
    const bool is_own = !problem || real(*problem) == real(fs::absolute(solution).parent_path());
    return real(is_own ? solution : Path(*problem));
}

// The command is "gavel stress [PROBLEM] SOLUTION --replay ...". A case that has none was put there by hand.
bool is_finding_for(const Path& input, const Path& subject) {
    const Path file = Path(input).replace_extension(".replay");
    if (!fs::is_regular_file(file)) return !input.filename().string().starts_with("original-");
    const std::string command = replace_all(read_file(file, kibibytes(256)), R"('\'')", R"('"'"')");
    const Words words = in_context(file.string(), [&] { return split_words(command); });
    const auto before_flag = std::ranges::find(words, "--replay") - words.begin();
    if (before_flag == 3) return subject_of(std::nullopt, words[2]) == subject;
    return before_flag == 4 && subject_of(words[2], words[3]) == subject;
}

}  // namespace

std::vector<Test> saved_findings(const StressJob& job, const Problem& problem) {
    if (!fs::is_directory(job.save)) return {};
    const Path subject = subject_of(job.on.problem, job.solution);
    std::multimap<fs::file_time_type, Test, std::greater<>> by_age;
    for (const Path& input : list_folder(job.save)) {
        const Path answer = Path(input).replace_extension(".ans");
        const bool answered = input.extension() == ".in" && fs::is_regular_file(answer);
        const bool unanswered = input.extension() == ".txt" && fs::exists(Path(input).replace_extension(".replay"));
        if ((!answered && !unanswered) || !is_finding_for(input, subject)) continue;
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

Path save_pasted_finding(const StressJob& job, const Case& test) {
    Path input = save_case(job.save, pasted_label, test);
    save_replay_command(input, job.replay_command(job, input));
    return input;
}

}  // namespace gavel
