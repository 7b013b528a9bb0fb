#pragma once

#include "testgen/arguments/spec_calls.h"
#include "testgen/inputs/spec_inputs.h"

namespace gavel {

// The inputs of a spec. With `calls`, whose text() it was parsed from, each is a call of that function, as are the
// setting's examples and all that its validators see. Throws as SpecInputs does.
SharedInputs inputs_of_spec(spec::Spec spec, SpecInputs::Setting setting, const SharedCalls& calls);

}  // namespace gavel
