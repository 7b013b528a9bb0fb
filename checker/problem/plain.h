#pragma once

#include <string>

namespace gavel {

// Whether a plain folder would take a file of this name for an input or an answer: 1.in, output3.txt, input/3.txt.
bool is_named_like_a_test(const std::string& name);
// Whether a folder of this name holds tests, where it lies among other work: tests, samples, input.
bool is_named_like_a_test_folder(const std::string& name);

}  // namespace gavel
