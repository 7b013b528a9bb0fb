#include "checker/submissions/tool_folders.h"

#include <fnmatch.h>

#include <algorithm>

namespace gavel {
namespace {

// The first three are globs, of which one must match if there are any.
struct ToolFolder {
    std::string_view names;
    std::string_view inside;
    std::string_view beside;
    std::string_view what;
};

constexpr ToolFolder tool_folder_kinds[] = {
    {"__MACOSX __pycache__", "", "", "left by the system or a tool"},
    {"node_modules", "", "", "Node's packages"},
    {"site-packages", "", "", "Python's packages"},
    {"CMakeFiles cmake-build-*", "", "", "CMake's output"},
    {"*.dSYM *.xcodeproj nbproject", "", "", "an IDE's files"},
    {"", "pyvenv.cfg conda-meta", "", "a Python virtual environment"},
    {"bin [Ii]nclude [Ll]ib lib64 Scripts share", "", "pyvenv.cfg", "a part of a Python virtual environment"},
    {"", "CMakeCache.txt", "", "CMake's output"},
    {"Debug Release x64 x86", "", "*.sln *.vcxproj .cproject", "an IDE's output"},
    {"bin obj", "", "*.cbp .classpath *.csproj", "an IDE's output"},
    {"obj Properties", "", "*.cs *.csproj", "an IDE's files"},
    {"packages", "", "*.sln", "NuGet's packages"},
    {"[Bb]ackup", "", "*.lpi *.lpr *.pas *.pp *.PAS", "an IDE's files"},
    {"__history __recovery", "", "", "an IDE's files"},
    {"_build _opam", "", "dune-project dune *.opam *.ml", "a build tool's output"},
    {"dist-newstyle", "", "", "a build tool's output"},
    {"dist", "", "*.cabal", "a build tool's output"},
    {"vendor", "", "Gemfile", "Ruby's packages"},
    {"renv packrat", "", "renv.lock .Rprofile *.Rproj *.[Rr]", "R's packages"},
    {"lua_modules", "", "", "Lua's packages"},
    {"coverage", "", "package.json", "a test tool's output"},
    {"out", "", ".idea *.iml", "an IDE's output"},
    {"build dist", "", "nbproject", "an IDE's output"},
    {"build gradle", "", "build.gradle build.gradle.kts", "Gradle's files"},
    {"target", "", "pom.xml Cargo.toml", "a build tool's output"},
};

bool matches_any(std::string_view globs, const Words& names) {
    return globs.empty() || std::ranges::any_of(split(globs, ' '), [&](std::string_view glob) {
               const std::string pattern(glob);
               return std::ranges::any_of(
                   names, [&](const std::string& name) { return ::fnmatch(pattern.c_str(), name.c_str(), 0) == 0; });
           });
}

}  // namespace

bool is_tool_folder_name(std::string_view name) {
    const Words names{std::string(name)};
    return std::ranges::any_of(tool_folder_kinds, [&](const ToolFolder& kind) {
        return kind.inside.empty() && kind.beside.empty() && matches_any(kind.names, names);
    });
}

std::string_view describe_tool_folder(const std::string& name, const Words& inside, const Words& beside,
                                      const Languages& languages) {
    // A tool that was run in the student's own folder leaves its marks there too.
    const auto is_own_work = [&](const std::string& file) {
        return file == "CMakeLists.txt" || languages.of_file(file) != nullptr;
    };
    for (const ToolFolder& kind : tool_folder_kinds) {
        if (!matches_any(kind.names, {name}) || !matches_any(kind.inside, inside)) continue;
        if (!kind.inside.empty() && std::ranges::any_of(inside, is_own_work)) continue;
        if (matches_any(kind.beside, beside)) return kind.what;
    }
    return {};
}

}  // namespace gavel
