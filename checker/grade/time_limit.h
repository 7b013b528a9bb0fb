#pragma once

#include <optional>

#include "checker/cache/store.h"
#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/events.h"

// Time limits that rest on the timings of a package's own solutions.
namespace gavel {

// A timed run gets this in place of the time limit.
constexpr Duration longest_timed_run = std::chrono::seconds(60);

// The least limit that the rule allows, if the slowest run that must be in time takes `slowest`.
Duration least_time_limit(const TimeRule& rule, Duration slowest);

// The limit that the example submissions give, if nothing states one and the problem's rule asks for that. It stays
// the same until a test or one of those programs changes, and then only the runs that the change touches are made.
std::optional<Duration> inferred_time_limit(Engine& engine, const Problem& problem, Store& store, unsigned threads,
                                            const OnPart& on_run);

// By how much to raise a stated limit on a slow machine, so that the solution that gavel.yaml says is known to pass
// takes at most two thirds of it. None if there is no need, or if a flag has set the limit. The solution's time is
// stored; `afresh` takes it again, as the machine may have slowed since. If it cannot be timed, there is a warning.
std::optional<double> needed_time_scale(Engine& engine, const Problem& problem, Store& store, unsigned threads,
                                        bool afresh);

}  // namespace gavel
