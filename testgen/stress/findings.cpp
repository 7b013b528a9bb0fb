#include "testgen/stress/findings.h"

#include <fmt/core.h>

#include "checker/support/events.h"
#include "checker/support/interrupt.h"
#include "checker/support/manifest.h"

namespace gavel {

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

}  // namespace gavel
