#pragma once

#include <string>

#include "checker/support/file.h"

namespace gavel {

// Whether a plain folder would take a file of this name for an input or an answer: 1.in, output3.txt, input/3.txt.
bool is_named_like_a_test(const std::string& name);
// As 2.in.gz is, with no 2.in beside it.
bool is_compressed_test(const Path& folder, const std::string& name);
std::string compressed_test_fault(const Path& file);
// Whether a folder of this name holds tests, where it lies among other work: tests, samples, input.
bool is_named_like_a_test_folder(const std::string& name);

}  // namespace gavel
