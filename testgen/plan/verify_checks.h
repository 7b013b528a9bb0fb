#pragma once

#include <optional>

#include "checker/cache/store.h"
#include "checker/language/engine.h"
#include "checker/problem/problem.h"
#include "checker/support/events.h"

// The checks of `gavel verify` that need the reference or the plan. Each gives a line for each fault that it finds,
// or nothing if it does not apply to the problem. Both throw InputError for a bad gavel.yaml.
namespace gavel {

// Proves the built-in reference, and holds every test's answer to it.
std::optional<Words> check_answers_against_reference(const Problem& problem);

// Makes the plan's cases again and holds the stored ones to them, which a generator that is not repeatable fails.
// `tests` are patterns; with none, all are held.
std::optional<Words> check_plan_against_tests(Engine& engine, const Problem& problem, unsigned jobs, Store& store,
                                              const Words& tests = {}, const OnPart& on_test = {});

}  // namespace gavel
