#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checker/sandbox/run.h"

namespace gavel {

// Something ready to run. Cheap to copy.
struct Program {
    std::string name;
    std::string language;
    std::string key;  // a hash of the sources, the toolchain, and the commands that build and run it
    View view;
    Words command;  // still has the placeholders that depend on the limits
    Words environment;
    Blob files;                               // a bundle that its working folder starts with
    std::optional<int> out_of_memory_status;  // with the text below on stderr: the runtime ran out of its own heap
    std::string out_of_memory_text;
    std::shared_ptr<const Fd> lease;  // a shared flock on the build's folder, which keeps it in the cache
    Words warm_server;                // only a program of the judge's own has one
};

// A request to run the program on no input; fill in the rest.
RunRequest request_for(const Program& program, const Limits& limits, const Words& arguments = {});

}  // namespace gavel
