#pragma once

#include <string>

#include "checker/language/diagnosis.h"

// What `doctor` tells a newcomer to do. A command comes last in its step, on a line of its own.
namespace gavel::cli {

// How to get the languages whose tools are missing, on the system that `os_release` describes.
Words steps_to_languages(const Diagnosis& diagnosis, const std::string& os_release, bool is_root);
// Whatever else would change a verdict, or keep the manual's commands from working.
Words steps_for_the_shell(const Diagnosis& diagnosis);
// A command that shows Gavel at work, or nothing while C++ is missing.
Words first_command(const Diagnosis& diagnosis);

bool is_noisy(const Diagnosis& diagnosis);

}  // namespace gavel::cli
