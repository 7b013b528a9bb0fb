#pragma once

#include <string>

#include "cli/console.h"
#include "workflow/verify/verify.h"

namespace gavel::cli {

// "passed", "failed" or "error"
std::string_view overall_result(const Verification& verification);
std::string verification_text(const Verification& verification);
Json verification_json(const Verification& verification);

}  // namespace gavel::cli
