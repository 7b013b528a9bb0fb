#include "workflow/watch/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "checker/language/languages.h"
#include "checker/support/blob.h"
#include "checker/support/events.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

bool name_is_taken(const Path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool holds_text(const Path& path, std::string_view text) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) == text.size() &&
           Blob::open(path).text() == text;
}

bool has_settings(const Path& folder) {
    return name_is_taken(folder / "gavel.yaml");
}

// How much of the test's name is the source's, or 0. "b" is in "b2" and "b-big", but not in "big"; "b1" not in "b12".
std::size_t shared_name_length(const Path& source, const Test& test) {
    const std::string stem = lower_case(source.stem().native());
    const std::string name = lower_case(Path(test.name).filename().native());
    if (stem.empty() || !name.starts_with(stem)) return 0;
    const auto last = static_cast<unsigned char>(stem.back());
    const auto next = static_cast<unsigned char>(name.c_str()[stem.size()]);
    const bool goes_on = std::isdigit(last) != 0 ? std::isdigit(next) != 0 : std::isalpha(next) != 0;
    return goes_on ? 0 : stem.size();
}

// Any problem's tests may be called so, whatever test.py lies beside them.
bool is_word_for_a_test(const Path& source) {
    const auto words = split(
        "t test tests testcase case sample samples example examples ex in input data big small large max random", ' ');
    std::string stem = lower_case(source.stem().native());
    stem.erase(stem.find_last_not_of("0123456789_-") + 1);
    return std::ranges::count(words, stem) > 0;
}

}  // namespace

std::vector<SavedSample> stage_samples(FileChange& change, const Path& folder, const std::string& prefix,
                                       const std::vector<SampleText>& samples) {
    std::vector<SavedSample> saved;
    std::set<unsigned> used;
    for (unsigned number = 1; saved.size() < samples.size(); ++number) {
        const SampleText& sample = samples[saved.size()];
        const std::string stem = fmt::format("{}sample-{}", prefix, number);
        const std::string input = stem + ".in";
        const std::string answer = name_is_taken(folder / (stem + ".out")) ? stem + ".out" : stem + ".ans";
        const bool is_there = holds_text(folder / input, sample.input);
        const bool is_answered = name_is_taken(folder / answer);
        if ((!is_there && (name_is_taken(folder / input) || is_answered)) || !used.insert(number).second) continue;
        if (!is_there) change.write(input, sample.input);
        if (sample.answer && !is_answered) change.write(answer, *sample.answer);
        saved.push_back({folder / input, sample.answer && is_answered && !holds_text(folder / answer, *sample.answer)});
        number = 0;
    }
    return saved;
}

bool add_answer(const Path& input_file, const std::string& input, const std::string& answer) {
    const Path answer_file = Path(input_file).replace_extension(".ans");
    if (input_file.extension() != ".in" || !holds_text(input_file, input) || name_is_taken(answer_file)) return false;
    FileChange change(input_file.parent_path(), Events().warn);
    change.write(answer_file.filename(), answer);
    change.commit();
    return true;
}

void leave_out_others_tests(std::vector<Test>& tests, const Path& solution) {
    const Languages languages = Languages::load([](const std::string&) {});
    for (const Path& other : list_folder(folder_of_solution(solution))) {
        const bool is_alike = solution.has_extension() && other.extension() == solution.extension();
        if (!is_alike && languages.of_file(other) == nullptr) continue;
        const bool is_common = is_word_for_a_test(other);
        std::erase_if(tests, [&](const Test& test) {
            // But what was pasted for that source is its own.
            if (is_common && !test.name.starts_with(other.stem().string() + "-sample-")) return false;
            return shared_name_length(other, test) > shared_name_length(solution, test);
        });
    }
}

bool has_only_tests(const Path& folder) {
    return !has_settings(folder) && !name_is_taken(folder / "problem.yaml") && !name_is_taken(folder / "problem.xml");
}

Path folder_of_solution(const Path& solution) {
    const Path folder = solution.parent_path().lexically_normal();
    return folder.empty() || folder == "." ? Path(".") : Path(".") / folder;
}

std::vector<Path> problems_beside(const Path& solution) {
    std::vector<Path> folders = list_folder(folder_of_solution(solution));
    std::erase_if(folders, std::not_fn(has_settings));
    std::ranges::sort(folders, [](const Path& a, const Path& b) { return natural_less(a.native(), b.native()); });
    return folders;
}

bool is_named_for(const Path& solution, const Path& folder) {
    const std::string stem = lower_case(solution.stem().native());
    const std::string name = lower_case(folder.filename().native());
    return name == stem || (name.starts_with(stem + '-') && has_settings(folder));
}

std::optional<Path> problem_named_by(const Path& solution) {
    std::vector<Path> folders = list_folder(folder_of_solution(solution));
    std::erase_if(folders,
                  [&](const Path& folder) { return !is_named_for(solution, folder) || !fs::is_directory(folder); });
    if (folders.empty()) return std::nullopt;
    return *std::ranges::max_element(folders, {}, [](const Path& folder) { return fs::last_write_time(folder); });
}

}  // namespace gavel
