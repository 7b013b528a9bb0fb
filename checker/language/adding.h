#pragma once

#include <string>

#include "checker/support/installation.h"

namespace gavel {

// For the end of an error about a file of no known language.
inline std::string how_to_add_a_language() {
    return "name its language with --language, or add one to " + (config_folder() / "languages.yaml").string() +
           ", as in \"languages: {perl: {extensions: [.pl], run: [perl, '{program}/{entry}']}}\"; `gavel doctor` lists "
           "the known languages";
}

}  // namespace gavel
