#include "checker/grade/rules.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {
namespace {

bool is_allowed(const Problem& problem, const Languages& languages, const std::string& language) {
    const auto names_it = [&](const std::string& name) {
        const Language* const known = languages.find(name);
        return (known != nullptr ? known->name : name) == language;
    };
    return problem.allowed_languages.empty() || std::ranges::any_of(problem.allowed_languages, names_it);
}

// On the disk, where the problem's own included files are not among it.
Bytes code_size(const Path& path, const Languages& languages) {
    if (!fs::is_directory(path)) return {fs::file_size(path)};
    Bytes total;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
        const bool is_code = languages.of_file(entry.path()) != nullptr || languages.is_header(entry.path());
        if (is_code && entry.is_regular_file()) total.count += entry.file_size();
    }
    return total;
}

}  // namespace

std::string objection_to(const SourceFiles& source, const Path& path, const Problem& problem,
                         const Languages& languages) {
    if (!is_allowed(problem, languages, source.language)) {
        return fmt::format("the problem allows only {}, not {}", join(problem.allowed_languages, ", "),
                           source.language);
    }
    const bool limited = problem.code_limit && source.language != executable_language;
    if (!limited || code_size(path, languages) <= *problem.code_limit) return "";
    return "the source is larger than the problem's limit of " + format_size(*problem.code_limit);
}

}  // namespace gavel
