#include "checker/language/engine.h"

#include <fmt/core.h>

#include "checker/support/installation.h"

namespace gavel {
namespace {

// Only for the built-in way to run Python, whose flags the server is known to honour.
Words warm_server_of(const Program& program) {
    const Words& command = program.command;
    if (program.language != "python3" || command.size() != 3 || command[1] != "-sB") return {};
    return {command[0], command[1], "-c", Blob::open(data_folder() / "warm_server.py").text(), command[2]};
}

}  // namespace

Build Engine::build(const Source& source, const Limits& limits) {
    return builder.build(read_source(source, languages), limits);
}

Program Engine::build_tool(const Source& source, std::string_view role) {
    Limits limits = default_compile_limits;
    limits.cpu = tool_limits.cpu;
    Build built = build(source, limits);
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
    built.program->warm_server = warm_server_of(*built.program);
    return *built.program;
}

}  // namespace gavel
