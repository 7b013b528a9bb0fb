#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "checker/grade/judge.h"

// A second build of a solution, which counts what it does. Counts guide a search, and never decide a verdict.
namespace gavel {

// What one run did. The same input gives the same counts, unless the program draws on the clock or has threads.
struct Counts {
    // In C and C++, basic blocks, and one for each 32 bytes that memmove and its like pass over. In Python, lines.
    std::uint64_t work = 0;
    bool capped = false;  // it was stopped at the most work that it was allowed
    // A letter for each branch: '0' if it was not taken, and later ones for each doubling of the times that it was.
    // The first stand for the statements of the main file, and are '-' where there is none.
    std::string branches;
    Duration cpu{};  // with the cost of counting; unlike the rest, it differs between runs
};

// Threads share one. The engine must outlive it.
class Counter {
public:
    // Null unless the source is C, C++ or Python and builds with counters. Throws only Interrupted.
    static std::unique_ptr<const Counter> build(Engine& engine, const JudgingRules& rules, const SourceFiles& source);

    // Runs the program as the judge would, but looks at no answer. Nothing if it crashed, broke a limit, or ended in a
    // way that leaves no counts. Python starts anew for each change of `most_work`. Throws only Interrupted.
    std::optional<Counts> count(const Case& test, std::uint64_t most_work) const;

    // About how much work the ordinary build does in a second.
    std::uint64_t work_per_second() const;
    const NamedFile& main_file() const { return main_file_; }
    // The line of the main file, from 1, that a letter of `branches` stands for. Nothing for a branch within a line.
    std::optional<std::size_t> line_of(std::size_t branch) const;

private:
    Counter(Engine& engine, const JudgingRules& rules, Program program, NamedFile main_file,
            std::vector<std::size_t> lines);

    Judge judge_;
    Program program_;
    Limits limits_;
    NamedFile main_file_;
    std::vector<std::size_t> lines_;  // by branch
};

}  // namespace gavel
