#pragma once

#include <dirent.h>
#include <fcntl.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

// For the code that the helper shares with gavel, which may use nothing but the C and C++ libraries.
namespace gavel {

// Passes on a system call's result, or throws std::system_error with the step that failed.
template <typename Result>
Result checked(Result result, std::string_view step, std::string_view subject = "") {
    if (result >= 0) return result;
    const int error = errno;
    throw std::system_error(error, std::generic_category(),
                            std::string(step).append(subject.empty() ? "" : " ").append(subject));
}

// The names in a folder, which is `path` relative to the descriptor `base`; none if it cannot be read.
inline std::vector<std::string> names_in(int base, const char* path) {
    std::vector<std::string> names;
    const int fd = ::openat(base, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR* const folder = fd >= 0 ? ::fdopendir(fd) : nullptr;
    if (folder == nullptr) return names;
    while (const dirent* const entry = ::readdir(folder)) {
        const std::string_view name = entry->d_name;
        if (name != "." && name != "..") names.emplace_back(name);
    }
    ::closedir(folder);
    return names;
}

}  // namespace gavel
