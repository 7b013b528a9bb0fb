// Finds the comments in which the packages of DOMjudge and of testdata_tools say what a submission must get.
#include "checker/problem/kattis/package.h"
#include "checker/support/blob.h"

namespace gavel::kattis {
namespace {

// The rest of the line after `mark`, in lower case. Empty if there is no such line.
std::string text_after(std::string_view text, std::string_view mark) {
    const std::size_t start = text.find(mark);
    if (start == std::string_view::npos) return "";
    text.remove_prefix(start + mark.size());
    return std::string(trim(replace_all(std::string(text.substr(0, text.find_first_of("\r\n"))), "*/", "")));
}

}  // namespace

Annotations read_annotations(Package& package, const Path& program) {
    Annotations found;
    for (const Path& file : is_folder(program) ? package.programs_in(program) : std::vector<Path>{program}) {
        if (!is_file(file)) continue;
        const std::string text = lower_case(Blob::open(file).head(kibibytes(64)));
        if (found.results.empty()) found.results = text_after(text, "@expected_results@:");
        if (found.grades.empty()) found.grades = text_after(text, "@expected_grades@");
        const std::string score = text_after(text, "@expected_score@:");
        // The mark is also an old name for the other one.
        const bool is_number = score.find_first_of("0123456789") != std::string::npos;
        std::string& field = is_number ? found.score : found.results;
        if (field.empty()) field = score;
    }
    return found;
}

}  // namespace gavel::kattis
