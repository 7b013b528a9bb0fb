#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/fd.h"
#include "checker/support/units.h"

namespace gavel {

namespace fs = std::filesystem;
using Path = fs::path;

// Opens a regular file for reading. Throws InputError for anything else, without waiting on a pipe.
Fd open_file(const Path& path);
// Throws InputError if the file cannot be read or is larger than `limit`.
std::string read_file(const Path& path, Bytes limit);
// A folder's entries in byte order. Throws InputError.
std::vector<Path> list_folder(const Path& folder);
// With any missing parents. Throws InputError.
void make_folder(const Path& folder);
// Whether `path` is `folder` or lies under it, by their names alone.
bool is_inside(const Path& path, const Path& folder);
// Returns false, with errno set, if not all of it was written.
bool write_all(int fd, std::string_view bytes);

// A file that appears whole at commit(), or not at all. A link is written through, and a device or pipe directly.
// Throws InputError for a path that cannot be written, and JudgeError when the disk fails or is full.
class AtomicFile {
public:
    explicit AtomicFile(const Path& path);
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    void write(std::string_view bytes);
    void commit();
    // Returns false, and changes nothing, if the path exists.
    bool commit_if_new();

private:
    void flush();
    void finish_writing();

    Path path_;
    Path draft_;
    Fd fd_;
    std::string buffer_;
};

void write_file(const Path& path, std::string_view bytes);

// A private folder, removed with all that it holds. One left by a killed process is removed by a later one.
class TempFolder {
public:
    TempFolder();  // under the cache folder, which no sandboxed program can see
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    const Path& path() const { return path_; }

private:
    Path path_;
    Fd lock_;
};

}  // namespace gavel
