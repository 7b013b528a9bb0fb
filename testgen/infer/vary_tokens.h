#pragma once

#include "checker/support/random.h"
#include "testgen/infer/sample.h"

// Varies inputs of which nothing is known but their lines and tokens. There must be a sample.
namespace gavel::infer {

// One of the samples, with a few tokens replaced by those from like places in any of them. It leaves alone a short
// line that is unlike its neighbours, as that may hold counts.
std::string mix_tokens(const std::vector<Sample>& samples, Random& random);

// The same, but values also change to new ones, and lines come and go. A validator must judge the result.
std::string vary_tokens(const std::vector<Sample>& samples, Random& random);

}  // namespace gavel::infer
