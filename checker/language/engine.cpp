#include "checker/language/engine.h"

#include <fmt/core.h>

#include <future>

#include "checker/language/warm_python.h"
#include "checker/support/installation.h"

namespace gavel {

// The table is read while the sandbox's helper starts, as each takes milliseconds of every command.
Engine::Engine(const SandboxOptions& options, const Warn& warnings)
    : Engine(options, warnings,
             [table = std::async(std::launch::async, Languages::load, warnings).share()] { return table.get(); }) {}

Engine::Engine(const SandboxOptions& options, const Warn& warnings, const std::function<Languages()>& await_languages)
    : warn(warnings), sandbox(options, warnings), languages(await_languages()), builder(sandbox, languages, warnings) {}

Build Engine::build(const Source& source, const Limits& limits) {
    return builder.build(read_source(source, languages), limits);
}

Program Engine::build_tool(const Source& source, std::string_view role) {
    Limits limits = default_compile_limits;
    limits.cpu = tool_limits.cpu;
    const SourceFiles files = read_source(source, languages);
    Build built = builder.build(files, limits);
    if (!built.program) {
        if (contains(built.log, "testlib.h: No such file") || contains(built.log, "'testlib.h' file not found")) {
            built.log =
                built.log.substr(0, 3000) +
                "Gavel does not ship testlib.h; put a copy beside the program, at the root of the package, or in " +
                config_folder().string();
        }
        throw JudgeError(
            fmt::format("the {} {} does not compile:\n{}", role, source.path.string(), built.log.substr(0, 4000)));
    }
    // With no warm start so far, its settings allow none.
    if (built.program->warm_start)
        built.program->warm_start = warm_start_of_tool(files, built.program->command, sandbox.preload());
    return *built.program;
}

}  // namespace gavel
