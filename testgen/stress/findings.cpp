#include "testgen/stress/findings.h"

#include <fmt/core.h>

#include "testgen/plan/manifest.h"

namespace gavel {
namespace {

bool holds_the_same(const Path& path, const Blob& content) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored) && fs::file_size(path, ignored) == content.size().count &&
           fingerprint(Blob::open(path)) == fingerprint(content);
}

bool is_free_for(const Path& path, const Blob& content) {
    std::error_code ignored;
    return !fs::exists(fs::symlink_status(path, ignored)) || holds_the_same(path, content);
}

bool write_if_new(const Path& path, const Blob& content) {
    if (holds_the_same(path, content)) return true;
    AtomicFile file(path);
    content.write_to(file);
    return file.commit_if_new();
}

}  // namespace

Path save_case(const Path& folder, std::string_view label, const Case& test) {
    make_folder(folder);
    const std::string stem = fmt::format("{}-{}", label, fingerprint(test.input).substr(0, 6));
    for (int copy = 1;; ++copy) {
        const std::string base = folder / (copy == 1 ? stem : fmt::format("{}-{}", stem, copy));
        if (!test.answered) {
            if (is_free_for(base + ".txt", test.input) && write_if_new(base + ".txt", test.input)) return base + ".txt";
            continue;
        }
        if (!is_free_for(base + ".in", test.input) || !is_free_for(base + ".ans", test.answer)) continue;
        if (write_if_new(base + ".ans", test.answer) && write_if_new(base + ".in", test.input)) return base + ".in";
    }
}

void save_replay_command(const Path& input, const std::string& command) {
    AtomicFile file(Path(input).replace_extension(".replay"));
    file.write(command + '\n');
    file.commit_if_new();
}

void check_save_folder(const Path& folder) {
    std::error_code ignored;
    if (fs::exists(folder, ignored) && !fs::is_directory(folder, ignored)) {
        throw InputError("--save: " + folder.string() + " is not a folder");
    }
}

void check_can_add_test(const Problem& problem) {
    if (problem.new_test_folder.empty()) {
        throw InputError("--add needs a problem that is a Kattis package or a plain folder, and not a zip");
    }
}

Path add_regression_test(const Problem& problem, const Case& test) {
    if (!test.answered) throw InputError("its answer is not known");
    for (const Test& stored : problem.tests) {
        if (holds_the_same(stored.input, test.input)) return stored.input;
    }
    // Where the tests are in groups, a new one must be in a group too.
    const Path beside_last = problem.tests.empty() ? Path() : Path(problem.tests.back().input).parent_path();
    const bool grouped = !beside_last.empty() && problem.new_test_folder != problem.root &&
                         is_inside(beside_last, problem.new_test_folder);
    return save_case(grouped ? beside_last : problem.new_test_folder, "regression", test);
}

}  // namespace gavel
