#pragma once

#include <string>
#include <string_view>

#include "checker/support/text.h"

namespace gavel {

// The text as a YAML string that every parser reads back as text.
std::string yaml_string(std::string_view text);
// ["a", "b"]
std::string yaml_list(const Words& items);

}  // namespace gavel
