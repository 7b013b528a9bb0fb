#pragma once

#include "testgen/inputs/input_domain.h"
#include "testgen/tools/validators.h"

namespace gavel {

// For inputs whose shape is not known. Tries the domain's next inputs, and then the edits of shrink_text() if the
// validators can tell which of those are valid.
void shrink_by_text(Shrinker& shrinker, const InputValidators& validators);

}  // namespace gavel
