#include "checker/language/program.h"

#include <algorithm>

#include "checker/language/fitting.h"
#include "checker/support/error.h"

namespace gavel {

std::string fitted_to(std::string word, Bytes memory) {
    if (!contains(word, "{")) return word;
    // A JVM or Node holds about this much beside its heap. A small young generation leaves room for one large array.
    constexpr std::uint64_t runtime_share = 48;
    const std::uint64_t limit = std::max<std::uint64_t>(memory.mib(), 1);
    const std::uint64_t heap = std::max(limit, runtime_share + 16) - runtime_share;
    const std::uint64_t young = std::min<std::uint64_t>(heap / 16, 128);
    const std::uint64_t stack = std::min<std::uint64_t>(limit, 1024);
    const std::uint64_t minor_words = std::min<std::uint64_t>(limit, 256) * 4096;
    const std::pair<std::string_view, std::uint64_t> values[] = {{"{minor_words}", minor_words},
                                                                 {"{memory}", limit},
                                                                 {"{heap}", heap},
                                                                 {"{young}", young},
                                                                 {"{first_heap}", std::min(heap, young + 16)},
                                                                 {"{stack}", stack},
                                                                 {"{stack_kib}", stack * 1024}};
    for (const auto& [name, value] : values) word = replace_all(std::move(word), name, std::to_string(value));
    return word;
}

void require_whole_build(const Program& program) {
    if (!program.built_files) return;
    for (const auto& [path, size] : *program.built_files) {
        std::error_code gone;
        if (fs::file_size(path, gone) != size)
            throw JudgeError("the cached build of " + program.name +
                             " was damaged while in use; run the command again");
    }
}

RunRequest request_for(const Program& program, const Limits& limits, const Words& arguments) {
    RunRequest request{.view = program.view,
                       .environment = program.environment,
                       .limits = limits,
                       .files = program.files,
                       .warm_start = program.warm_start};
    for (const std::string& word : program.command) request.argv.push_back(fitted_to(word, limits.memory));
    for (std::string& setting : request.environment) setting = fitted_to(std::move(setting), limits.memory);
    request.argv.insert(request.argv.end(), arguments.begin(), arguments.end());
    return request;
}

}  // namespace gavel
