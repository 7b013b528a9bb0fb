#pragma once

#include <string>

#include "checker/grade/verify/verify.h"
#include "cli/console.h"

namespace gavel::cli {

std::string verification_text(const Problem& problem, const Verification& verification);
Json verification_json(const Problem& problem, const Verification& verification, Isolation isolation);

}  // namespace gavel::cli
