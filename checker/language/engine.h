#pragma once

#include <functional>
#include <string_view>

#include "checker/language/builder.h"

namespace gavel {

// All that it takes to build and run programs on this host. Threads share one.
struct Engine {
    Engine(const SandboxOptions& options, const Warn& warnings);

    // For one job, which hides these paths as well. It is cheap: helpers and toolchains are shared with `other`.
    Engine(const Engine& other, const std::vector<Path>& hidden, const Warn& warnings)
        : warn(warnings),
          sandbox(other.sandbox, hidden),
          languages(other.languages),
          builder(other.builder, sandbox, languages, warnings) {}

    Build build(const Source& source, const Limits& limits = default_compile_limits);
    // For a program on the judge's side, where a compile error is a JudgeError. `role` is "checker" or the like.
    Program build_tool(const Source& source, std::string_view role);

    Warn warn;
    Sandbox sandbox;
    Languages languages;
    Builder builder;

private:
    Engine(const SandboxOptions& options, const Warn& warnings, const std::function<Languages()>& await_languages);
};

}  // namespace gavel
