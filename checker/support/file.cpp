#include "checker/support/file.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>

#include "checker/support/error.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

[[noreturn]] void fail_to_write(const Path& path) {
    const bool disk_fault = errno == ENOSPC || errno == EDQUOT || errno == EIO || errno == EFBIG;
    const std::string message = with_errno(path.string() + ": cannot write");
    if (disk_fault) throw JudgeError(message);
    throw InputError(message);
}

Fd lock_folder(const Path& folder) {
    Fd fd(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (fd && ::flock(fd.get(), LOCK_EX | LOCK_NB) != 0) fd.close();
    return fd;
}

// A folder in use is locked. The age spares one that was made a moment ago and is about to be.
void remove_abandoned_folders(const Path& parent) {
    std::error_code ignored;
    for (const Path& folder : list_folder(parent)) {
        const auto written = fs::last_write_time(folder, ignored);
        if (!ignored && written < fs::file_time_type::clock::now() - std::chrono::minutes(1) && lock_folder(folder)) {
            fs::remove_all(folder, ignored);
        }
    }
}

}  // namespace

Fd open_file(const Path& path) {
    Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status {};
    if (!fd || ::fstat(fd.get(), &status) != 0) throw InputError(with_errno(path.string() + ": cannot read"));
    if (S_ISDIR(status.st_mode)) throw InputError(path.string() + ": is a folder, not a file");
    if (!S_ISREG(status.st_mode)) throw InputError(path.string() + ": is not a regular file");
    return fd;
}

std::string read_file(const Path& path, Bytes limit) {
    const Fd fd = open_file(path);
    std::string bytes;
    char chunk[1U << 16U];
    for (;;) {
        const ssize_t size = ::read(fd.get(), chunk, sizeof chunk);
        if (size == 0) return bytes;
        if (size < 0 && errno == EINTR) continue;
        if (size < 0) throw InputError(with_errno(path.string() + ": cannot read"));
        bytes.append(chunk, static_cast<std::size_t>(size));
        if (bytes.size() > limit.count) {
            throw InputError(fmt::format("{}: is larger than the limit of {}", path.string(), format_size(limit)));
        }
    }
}

std::vector<Path> list_folder(const Path& folder) {
    std::vector<Path> paths;
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        paths.push_back(entry->path());
    }
    if (error) throw InputError(fmt::format("{}: cannot list: {}", folder.string(), error.message()));
    std::ranges::sort(paths, [](const Path& a, const Path& b) { return a.native() < b.native(); });
    return paths;
}

void make_folder(const Path& folder) {
    std::error_code error;
    if (!folder.empty()) fs::create_directories(folder, error);
    errno = error.value();
    if (error) fail_to_write(folder);
}

bool is_inside(const Path& path, const Path& folder) {
    const Path relative = path.lexically_normal().lexically_relative(folder.lexically_normal());
    return !relative.empty() && *relative.begin() != "..";
}

bool write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t size = ::write(fd, bytes.data(), bytes.size());
        if (size < 0 && errno != EINTR) return false;
        if (size > 0) bytes.remove_prefix(static_cast<std::size_t>(size));
    }
    return true;
}

AtomicFile::AtomicFile(const Path& path) : path_(path) {
    static std::atomic<unsigned> drafts{0};
    struct stat status {};
    const bool exists = ::stat(path.c_str(), &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        fd_ = Fd(::open(path.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    } else {
        if (exists) path_ = fs::canonical(path);
        do {
            draft_ = path_.parent_path() / fmt::format(".gavel-{}-{}.tmp", ::getpid(), drafts++);
            fd_ = Fd(::open(draft_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
        } while (!fd_ && errno == EEXIST);
        if (fd_ && exists) ::fchmod(fd_.get(), status.st_mode & 0777U);
    }
    if (!fd_) fail_to_write(path);
}

AtomicFile::~AtomicFile() {
    if (!draft_.empty()) ::unlink(draft_.c_str());
}

void AtomicFile::write(std::string_view bytes) {
    constexpr std::size_t buffer_size = 1U << 16U;
    if (buffer_.size() + bytes.size() > buffer_size) flush();
    if (bytes.size() <= buffer_size) {
        buffer_ += bytes;
    } else if (!write_all(fd_.get(), bytes)) {
        fail_to_write(path_);
    }
}

void AtomicFile::flush() {
    if (!write_all(fd_.get(), buffer_)) fail_to_write(path_);
    buffer_.clear();
}

void AtomicFile::finish_writing() {
    flush();
    if (fd_ && ::close(fd_.release()) != 0) fail_to_write(path_);
}

void AtomicFile::commit() {
    finish_writing();
    if (!draft_.empty() && ::rename(draft_.c_str(), path_.c_str()) != 0) fail_to_write(path_);
    draft_.clear();
}

bool AtomicFile::commit_if_new() {
    if (draft_.empty()) return false;
    finish_writing();
    // Some network file systems lack the first way, and FAT the second.
    if (::renameat2(AT_FDCWD, draft_.c_str(), AT_FDCWD, path_.c_str(), RENAME_NOREPLACE) == 0) return true;
    if (errno != EEXIST && ::link(draft_.c_str(), path_.c_str()) == 0) return true;
    if (errno != EEXIST) fail_to_write(path_);
    return false;
}

void write_file(const Path& path, std::string_view bytes) {
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

TempFolder::TempFolder() {
    const Path parent = cache_folder("tmp");
    static std::once_flag swept;
    std::call_once(swept, remove_abandoned_folders, parent);
    std::string name = parent / "XXXXXX";
    if (::mkdtemp(name.data()) == nullptr) throw JudgeError(with_errno(parent.string() + ": cannot write"));
    path_ = name;
    lock_ = lock_folder(path_);
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace gavel
