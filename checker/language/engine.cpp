#include "checker/language/engine.h"

#include <fmt/core.h>

namespace gavel {

Build Engine::build(const Source& source, const Limits& limits) {
    return builder.build(read_source(source, languages), limits);
}

Program Engine::build_tool(const Source& source, std::string_view role) {
    Limits limits = default_compile_limits;
    limits.cpu = tool_limits.cpu;
    Build built = build(source, limits);
    if (built.program) return *built.program;
    throw JudgeError(
        fmt::format("the {} {} does not compile:\n{}", role, source.path.string(), built.log.substr(0, 4000)));
}

}  // namespace gavel
