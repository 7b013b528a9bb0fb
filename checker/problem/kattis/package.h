#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <sstream>
#include <string>
#include <vector>

#include "checker/problem/load.h"
#include "checker/problem/tree.h"
#include "checker/support/yaml.h"

// The parts of the loader for every version of the Kattis format. Real packages mix versions, so each key and folder is
// understood wherever it appears, and the version only picks the defaults.
namespace gavel::kattis {

// The format ignores a file with any other character in its name.
constexpr bool is_name_character(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '.' ||
           c == '-';
}

inline bool has_word(const Words& words, std::string_view word) {
    return std::ranges::count(words, word) > 0;
}

// Unlike split_words(), it gives quotes no meaning.
inline Words words_of(const std::string& text) {
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

// A package that is being read.
struct Package {
    Problem& problem;
    const Warn& warn;
    const LoadOptions& options;
    Tree tree;
    Yaml config;  // problem.yaml
    bool legacy = true;
    bool checker_scores = false;  // legacy "validation: custom score"
    Words checker_flags;          // for every test, before its own

    Path operator/(const Path& name) const { return problem.root / name; }
    void remark(std::string text) const { problem.metadata.remarks.push_back(std::move(text)); }
    // Every file and folder in `folder` that can be a program, in order.
    std::vector<Path> programs_in(const Path& folder);
};

// A folder under data/. Its tests, and those of the folders in it, are [first_test, end_test) of the problem's.
struct DataFolder {
    std::string name;  // "secret/small"
    bool has_settings = false;
    Yaml settings;
    std::size_t first_test = 0;
    std::size_t end_test = 0;
    std::vector<DataFolder> folders;
};

// What the comments in a submission expect of it, in lower case. Each is empty if there is no such comment.
struct Annotations {
    std::string results;  // "timelimit, wrong-answer"
    std::string score;
    std::string grades;  // "ac ac tle"
};

Annotations read_annotations(Package& package, const Path& program);

// "data/generator.sh makes them", of the tests. Empty if nothing in the package seems to.
std::string how_to_generate(const Package& package);
// Warns if secret tests are missing, and throws InputError if there is no test at all.
void report_missing_tests(const Package& package);

// The keys of a folder's settings that say how it is scored, in the legacy format and in 2025-09.
const Words& grader_keys();
const Words& scoring_keys();
// Makes the folder a group whose tests are each worth `worth`, and returns its index.
std::size_t add_group(Problem& problem, const DataFolder& folder, Group group, std::size_t parent, double worth);
void add_legacy_groups(Package& package, const DataFolder& data);

void read_limits(Package& package);
void read_metadata(Package& package);
DataFolder read_tests(Package& package);
void read_groups(Package& package, const DataFolder& data);
void read_examples(Package& package);

}  // namespace gavel::kattis
