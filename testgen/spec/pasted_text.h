#pragma once

#include <string>
#include <string_view>

namespace gavel::spec {

// What is pasted from a statement, as it would be typed: 2·10⁵ gives 2*10^5. Quoted texts and comments stay as they
// are. With `escapes`, a backslash keeps a quote from ending a text.
std::string as_typed(std::string_view text, bool escapes);

// The whole UTF-8 character that starts there.
std::string_view character_at(std::string_view text, std::size_t at);

}  // namespace gavel::spec
