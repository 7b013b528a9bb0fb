#pragma once

#include <fcntl.h>

#include "tests/harness/harness.h"

namespace gavel::test {

inline std::string proc_text(const Path& path) {
    std::string text;
    const Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    char chunk[4096];
    for (ssize_t size = 0; (size = ::read(fd.get(), chunk, sizeof chunk)) > 0;) text.append(chunk, size);
    return text;
}

// The test programs, as opposed to gavel, that have `marker` among their arguments.
inline std::vector<pid_t> programs_marked(const std::string& marker) {
    std::vector<pid_t> pids;
    for (const Path& folder : list_folder("/proc")) {
        const std::string line = proc_text(folder / "cmdline");
        if (contains(line, marker) && !contains(line, "--isolation")) pids.push_back(std::stoi(folder.filename()));
    }
    return pids;
}

inline std::vector<pid_t> children_of(pid_t parent) {
    std::vector<pid_t> pids;
    for (const Path& thread : list_folder("/proc/" + std::to_string(parent) + "/task")) {
        for (const std::string& word : split_words(proc_text(thread / "children"))) pids.push_back(std::stoi(word));
    }
    return pids;
}

}  // namespace gavel::test
