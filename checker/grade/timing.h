#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "checker/grade/judge.h"

// Timings of a package's own solutions, which time limits rest on.
namespace gavel {

constexpr Duration longest_timed_run = std::chrono::seconds(60);

Limits timing_limits(const Problem& problem, const Program& program);
// A part of every key of a time: a home folder, and the cache in it, may be shared by machines of different speeds.
std::string host_name();

// One program on one test.
struct TimedRun {
    std::size_t program = 0;
    std::size_t test = 0;
};

struct Timing {
    Duration slowest{};
    std::vector<TimedRun> to_repeat;  // the runs that show whether the figure still holds
};

class Stopwatch {
public:
    // The judge and the problem must outlive it.
    Stopwatch(const Judge& judge, const Problem& problem, std::vector<Program> programs, std::vector<TimedRun> runs);

    const std::vector<TimedRun>& runs() const { return runs_; }
    // With a minute in place of the time limit.
    TestResult time(const TimedRun& run) const;

    // A timing is kept in the cache under all that it rests on: the programs, their tests, the rules and the host.
    std::optional<Timing> recall() const;
    void keep(const Timing& timing) const;

private:
    const Judge& judge_;
    const Problem& problem_;
    std::vector<Program> programs_;
    std::vector<TimedRun> runs_;
    Path file_;
};

}  // namespace gavel
