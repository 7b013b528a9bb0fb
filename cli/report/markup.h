#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "checker/problem/verdict.h"
#include "checker/support/file.h"
#include "cli/report/template.h"

namespace gavel::cli {

std::string escape_markup_line(std::string_view text);

// Writes `page`, calling the slot of each {{name}} in it. What a slot writes is not searched for more names.
void fill_page(AtomicFile& file, std::string_view page, const std::map<std::string_view, std::function<void()>>& slots);

}  // namespace gavel::cli
