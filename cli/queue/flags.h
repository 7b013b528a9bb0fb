#pragma once

#include <vector>

#include "checker/support/file.h"
#include "cli/command.h"

// Every build knows these flags, so that one without libnats can say what it lacks.
namespace gavel::cli {

Flags server_flags();  // --queue, and the credentials
Flags queue_flags();   // those, and what only a client takes

// The files of credentials that were named, which no sandboxed program may read.
std::vector<Path> credential_files(const Arguments& arguments);
// Whether --queue was given. Throws InputError if only the flags that go with it were.
bool wants_queue(const Arguments& arguments);

}  // namespace gavel::cli
