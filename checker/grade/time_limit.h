#pragma once

#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/events.h"

namespace gavel {

class Memo;

// The least limit that the rule allows, if the slowest run that must be in time takes `slowest`.
Duration least_time_limit(const TimeRule& rule, Duration slowest);

// Sets a time limit that nothing states from the example submissions, if the problem's rule asks for that. The time
// that it rests on is kept in the cache, so the limit stays the same until a test or one of those programs changes.
// Then only the runs that the change touches are made. A caller that gives its memo can use those runs too.
void infer_time_limit(Engine& engine, Problem& problem, unsigned jobs, Memo* memo = nullptr, const OnPart& on_run = {});

}  // namespace gavel
