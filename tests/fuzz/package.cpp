// The input's first line names one of a package's files, and the rest is its content.
#include <algorithm>

#include "checker/grade/scoreboard.h"
#include "checker/problem/load.h"
#include "tests/fuzz/fuzz.h"

namespace gavel::fuzz {
namespace {

const std::map<std::string, std::string, std::less<>> usual_files{
    {"problem.yaml", "problem_format_version: 2025-09\ntype: scoring\nconstants: {most: 10}\n"},
    {"gavel.yaml", "version: 1\n"},
    {"domjudge-problem.ini", ""},
    {"submissions/submissions.yaml", ""},
    {"data/testdata.yaml", ""},
    {"data/secret/1-small/test_group.yaml", ""},
    {"data/secret/1-small/1.yaml", ""}};

void put(const Path& file, std::string_view content) {
    make_folder(file.parent_path());
    write_file(file, content);
}

Path make_packages() {
    static const TempFolder folder;
    for (const auto& [name, content] : usual_files) put(folder.path() / "kattis" / name, content);
    for (const char* const name :
         {"kattis/data/sample/1.in", "kattis/data/sample/1.ans", "kattis/data/secret/1-small/1.in",
          "kattis/data/secret/1-small/1.ans", "kattis/submissions/wrong_answer/even.py", "polygon/tests/01",
          "polygon/tests/02", "polygon/files/check.cpp", "polygon/files/validate.cpp",
          "polygon/files/tests/validator-tests/01"}) {
        put(folder.path() / name, "1\n");
    }
    return folder.path();
}

void score(const Problem& problem, std::size_t failing) {
    Scoreboard scoreboard(problem);
    for (std::size_t test = 0; test < problem.tests.size(); ++test) {
        require(is_inside(problem.tests[test].input, problem.root), "a test is inside its package");
        if (scoreboard.needed(test)) scoreboard.record(test, {.verdict = test == failing ? Verdict::WA : Verdict::AC});
    }
    require(scoreboard.outcome().verdict != Verdict::WA || failing < problem.tests.size(), "WA needs a failed test");
}

}  // namespace

void try_input(std::string_view bytes) {
    static const Path packages = make_packages();
    const std::string_view name = bytes.substr(0, bytes.find('\n'));
    const auto usual = usual_files.find(name);
    if (usual == usual_files.end() && name != "problem.xml") return;
    const Path root = packages / (usual == usual_files.end() ? "polygon" : "kattis");
    write_file(root / name, bytes.substr(std::min(name.size() + 1, bytes.size())));
    try {
        score(load_problem(root, [](const std::string&) {}), bytes.size() % 6);
    } catch (const InputError&) {
    }
    if (usual != usual_files.end()) write_file(root / name, usual->second);
}

}  // namespace gavel::fuzz
