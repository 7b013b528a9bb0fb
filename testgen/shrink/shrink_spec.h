#pragma once

#include "testgen/shrink/shrinker.h"
#include "testgen/spec/spec.h"

namespace gavel {

// Offers ever smaller inputs that the spec accepts. Of two inputs, the smaller has fewer values, or else values nearer
// to 0 in all, or else the first value that is nearer. It offers none if the spec does not accept the failure.
void shrink_by_spec(const spec::Spec& spec, Shrinker& shrinker);

}  // namespace gavel
