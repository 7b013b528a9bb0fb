#pragma once

#include <string_view>

#include "checker/language/builder.h"

namespace gavel {

// All that it takes to build and run programs on this host. Threads share one.
struct Engine {
    Engine(const SandboxOptions& options, const Warn& warnings)
        : warn(warnings),
          languages(Languages::load(warnings)),
          sandbox(options, warnings),
          builder(sandbox, languages, warnings) {}

    // For one job, which hides these paths as well. It is cheap: helpers and toolchains are shared with `other`.
    Engine(const Engine& other, const std::vector<Path>& hidden, const Warn& warnings)
        : warn(warnings),
          languages(other.languages),
          sandbox(other.sandbox, hidden),
          builder(other.builder, sandbox, languages, warnings) {}

    Build build(const Source& source, const Limits& limits = default_compile_limits);
    // For a program on the judge's side, where a compile error is a JudgeError. `role` is "checker" or the like.
    Program build_tool(const Source& source, std::string_view role);

    Warn warn;
    Languages languages;
    Sandbox sandbox;
    Builder builder;
};

}  // namespace gavel
