#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "checker/language/languages.h"
#include "checker/problem/problem.h"

namespace gavel {

enum class ExportFormat { legacy, kattis_2025_09 };

// Whether the example passes by this problem's rules; nothing if it cannot be built here.
using ExamplePasses = std::function<std::optional<bool>(const Problem&, const Example&)>;

// What stands for the problem's input.spec in other judges.
struct SpecValidator {
    std::string source;                            // in C++; it takes `--spec-group NAME` for each group
    std::map<std::string, Words> groups_by_input;  // for the path of every test: the spec's groups that it is in
};

struct ExportedFile {
    std::string text;
    Path origin;  // if set, the content is this file's
    bool clean = false;
    bool executable = false;
};

using ExportedFiles = std::map<std::string, ExportedFile>;

// A prepared problem of any format, as a Kattis package that needs no other file. What would change a verdict or a
// score there is an InputError; any other loss is a warning.
ExportedFiles export_problem(const Problem& problem, const Languages& languages, ExportFormat format,
                             const std::optional<SpecValidator>& spec, const ExamplePasses& passes, const Warn& warn);
void write_zip(const ExportedFiles& files, const Path& zip);

}  // namespace gavel
