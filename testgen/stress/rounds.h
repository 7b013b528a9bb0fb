#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "testgen/stress/range.h"

// A stress test on this machine: judges what the InputSearch offers, and tells it what the solution did. That goes by
// counts and never by a clock, so the cases and their order are the same with any number of jobs.
namespace gavel {

struct SourceLine {
    std::size_t number = 0;  // from 1
    std::string text;
};

struct Guidance {
    std::uint64_t varied = 0;   // cases that came from a kept input, and were not drawn
    std::uint64_t counted = 0;  // cases that the counting build ran to their end
    // With a statement that none of those reached. Nothing if the lines are not known.
    std::optional<std::vector<SourceLine>> unreached_lines;
};

struct RoundOptions {
    std::uint64_t seed = 0;
    const SourceFiles* source = nullptr;  // of the solution; with none, every case is drawn
    SearchLimits limits;                  // `end` is the number of cases
    bool keep_going = false;
    // Gets each case in order, with the number of the draw that it is or descends from. It may throw.
    std::function<void(const RangeResult& tried, std::uint64_t draw, bool is_varied)> on_case;
    // Gets, from any thread, a case whose reference was cancelled.
    std::function<void(const Blob& input, std::uint64_t draw, bool is_varied)> on_cut;
};

// After the first cases, the solution guides a part of them. `guidance` is up to date even if this throws.
void search_in_rounds(const StressTest& tester, const RoundOptions& options, Guidance& guidance);

}  // namespace gavel
