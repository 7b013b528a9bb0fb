#pragma once

#include <string_view>

#include "checker/support/manifest.h"

// The lists of the tests that `gen` wrote. The problem formats take a name that starts with a dot for absent.
namespace gavel {

// In the folder of tests.
constexpr std::string_view generated_name = ".gavel-generated";
// Beside it, while the tests are those of `gen --count` and not the plan's.
constexpr std::string_view chosen_name = ".gavel-chosen";
// Among a Kattis package's samples. Those that `gen --out` wrote in the same folder are not the plan's to remove.
constexpr std::string_view planned_samples_name = "../sample/.gavel-planned";
// How the name of such a sample starts, as seen from data/secret.
constexpr std::string_view samples_beside = "../sample/";

// Both lists in one, with names as seen from `folder`. Throws InputError.
Manifest load_generated(const Path& folder, bool with_samples = false);

}  // namespace gavel
