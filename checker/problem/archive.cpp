#include "checker/problem/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>
#include <chrono>
#include <clocale>
#include <memory>

#include "checker/support/error.h"
#include "checker/support/interrupt.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

// libarchive converts names to the thread's character set, and drops those that it cannot.
class Utf8Locale {
public:
    Utf8Locale() : locale_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), previous_(::uselocale(locale_)) {}
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;
    ~Utf8Locale() {
        ::uselocale(previous_);
        if (locale_ != nullptr) ::freelocale(locale_);
    }

private:
    locale_t locale_;
    locale_t previous_;
};

class ZipReader {
public:
    explicit ZipReader(const Path& zip) : fd_(open_file(zip)) {
        archive_read_support_format_zip_seekable(archive_.get());
        if (archive_read_open_fd(archive_.get(), fd_.get(), 1U << 16U) != ARCHIVE_OK) fail();
    }

    // Null after the last one.
    archive_entry* next() {
        throw_if_interrupted();
        archive_entry* entry = nullptr;
        const int status = archive_read_next_header(archive_.get(), &entry);
        if (status == ARCHIVE_EOF) return nullptr;
        if (status < ARCHIVE_WARN) fail();
        return entry;
    }

    // The next part of the entry's content; empty at its end.
    std::string_view read() {
        throw_if_interrupted();
        const la_ssize_t size = archive_read_data(archive_.get(), buffer_.data(), buffer_.size());
        if (size < 0) fail();
        return {buffer_.data(), static_cast<std::size_t>(size)};
    }

private:
    [[noreturn]] void fail() const {
        const char* const cause = archive_error_string(archive_.get());
        throw InputError(fmt::format("is damaged or is not a zip ({})", trim(cause != nullptr ? cause : "cut short")));
    }

    Fd fd_;
    std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
    std::string buffer_ = std::string(1U << 16U, '\0');
};

// Relative, and with no "." or ".." in it. Empty for the zip's own folder.
std::string safe_name_of(archive_entry* entry, const ArchiveCaps& caps) {
    const char* const raw = archive_entry_pathname(entry);
    if (raw == nullptr) throw InputError("has an entry whose name cannot be read");
    const std::string name = valid_utf8(raw) == raw ? replace_all(raw, "\\", "/") : raw;
    Words parts;
    for (const std::string_view part : split(name, '/')) {
        if (part == ".." || name.starts_with('/') || name.find(":/") == 1) {
            throw InputError(in_quotes(name) + " leads outside the zip");
        }
        if (!part.empty() && part != ".") parts.emplace_back(part);
    }
    if (parts.size() > caps.depth) {
        throw InputError(fmt::format("{} is nested more than {} folders deep", in_quotes(name), caps.depth));
    }
    return join(parts, "/");
}

void charge_unpacked(Bytes& total, std::uint64_t more, const ArchiveCaps& caps) {
    if (more > caps.size.count - total.count) throw InputError("unpacks past the limit of " + format_size(caps.size));
    total.count += more;
}

// Refuses what the table of contents already gives away, before a byte is written.
void check_contents(const Path& zip, const ArchiveCaps& caps) {
    ZipReader reader(zip);
    Bytes total;
    std::size_t entries = 0;
    while (archive_entry* const entry = reader.next()) {
        const std::string name = safe_name_of(entry, caps);
        if (++entries > caps.entries) throw InputError("has more than " + plural(caps.entries, "file"));
        if (archive_entry_is_encrypted(entry) != 0) throw InputError(in_quotes(name) + " needs a password");
        charge_unpacked(total, static_cast<std::uint64_t>(archive_entry_size(entry)), caps);
    }
}

[[noreturn]] void fail_to_unpack(const std::string& name) {
    if (errno == EEXIST) throw InputError(in_quotes(name) + " is in it twice");
    const bool disk_fault = errno == ENOSPC || errno == EDQUOT || errno == EIO;
    const std::string message = with_errno("cannot unpack " + in_quotes(name));
    if (disk_fault) throw JudgeError(message);
    throw InputError(message);
}

void unpack_file(ZipReader& reader, archive_entry* entry, const Fd& file, const std::string& name, Bytes& total,
                 const ArchiveCaps& caps) {
    if (!file) fail_to_unpack(name);
    for (std::string_view part = reader.read(); !part.empty(); part = reader.read()) {
        charge_unpacked(total, part.size(), caps);
        if (!write_all(file.get(), part)) fail_to_unpack(name);
    }
    const timespec written{archive_entry_mtime(entry), 0};
    const timespec times[] = {written, written};
    ::futimens(file.get(), times);
}

struct ZipLink {
    std::string name;
    std::string target;
};

// Links are made last, when every folder exists, so nothing is ever written through one.
void make_links(const std::vector<ZipLink>& links, const Path& folder) {
    const auto refuse = [](const ZipLink& link) {
        throw InputError(
            fmt::format("{} is a link to {}, outside the zip", in_quotes(link.name), in_quotes(link.target)));
    };
    for (const ZipLink& link : links) {
        const Path target = (Path(link.name).parent_path() / link.target).lexically_normal();
        if (target.empty() || target.is_absolute() || *target.begin() == "..") refuse(link);
        if (::symlink(link.target.c_str(), (folder / link.name).c_str()) != 0) fail_to_unpack(link.name);
    }
    const Path root = fs::canonical(folder);
    for (const ZipLink& link : links) {
        std::error_code dangling;
        const Path target = fs::canonical(folder / link.name, dangling);
        if (!dangling && !is_inside(target, root)) refuse(link);
    }
}

void unpack_entries(const Path& zip, const Path& folder, const ArchiveCaps& caps) {
    ZipReader reader(zip);
    Bytes total;
    std::vector<ZipLink> links;
    while (archive_entry* const entry = reader.next()) {
        const std::string name = safe_name_of(entry, caps);
        if (name.empty()) continue;
        const Path path = folder / name;
        const bool is_folder = archive_entry_filetype(entry) == AE_IFDIR;
        std::error_code error;
        fs::create_directories(is_folder ? path : path.parent_path(), error);
        errno = error.value();
        if (error) fail_to_unpack(name);
        if (archive_entry_filetype(entry) == AE_IFLNK) {
            const char* const target = archive_entry_symlink(entry);
            links.push_back({name, target != nullptr ? target : ""});
        } else if (!is_folder) {
            const mode_t mode = (archive_entry_perm(entry) & S_IXUSR) != 0 ? 0755 : 0644;
            const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
            unpack_file(reader, entry, file, name, total, caps);
        }
    }
    make_links(links, folder);
}

}  // namespace

bool is_zip(const Path& file) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return false;
    const Fd fd(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    std::string start(4, '\0');
    return fd && ::read(fd.get(), start.data(), start.size()) == 4 && (start == "PK\3\4" || start == "PK\5\6");
}

void unpack_zip(const Path& zip, const Path& folder, const ArchiveCaps& caps) {
    open_file(zip);
    const Utf8Locale locale;
    in_context(zip.string(), [&] {
        check_contents(zip, caps);
        make_folder(folder);
        unpack_entries(zip, folder, caps);
    });
}

struct ZipWriter::State {
    Utf8Locale locale;
    AtomicFile file;
    std::exception_ptr write_error;  // kept here, as it must not be thrown through C
    std::unique_ptr<archive, decltype(&archive_write_free)> zip{archive_write_new(), archive_write_free};

    explicit State(const Path& path) : file(path) {
        check(archive_write_set_format_zip(zip.get()));
        check(archive_write_set_bytes_in_last_block(zip.get(), 1));
        check(archive_write_open(zip.get(), this, nullptr, write, nullptr));
    }

    static la_ssize_t write(archive* /*zip*/, void* self, const void* bytes, std::size_t size) {
        auto& state = *static_cast<State*>(self);
        try {
            state.file.write({static_cast<const char*>(bytes), size});
        } catch (...) {
            state.write_error = std::current_exception();
        }
        return static_cast<la_ssize_t>(size);
    }

    void check(la_ssize_t status) const {
        if (write_error) std::rethrow_exception(write_error);
        if (status >= ARCHIVE_WARN) return;
        const char* const cause = archive_error_string(zip.get());
        throw JudgeError(fmt::format("cannot write the zip: {}", cause != nullptr ? cause : "unknown fault"));
    }
};

ZipWriter::ZipWriter(const Path& zip) : state_(std::make_unique<State>(zip)) {}
ZipWriter::~ZipWriter() = default;

void ZipWriter::add(const std::string& name, const Blob& content, bool executable) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755U : 0644U));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size().count));
    state_->check(archive_write_header(state_->zip.get(), entry.get()));
    content.for_each_chunk([&](std::string_view chunk) {
        throw_if_interrupted();
        state_->check(archive_write_data(state_->zip.get(), chunk.data(), chunk.size()));
    });
}

void ZipWriter::commit() {
    state_->check(archive_write_close(state_->zip.get()));
    state_->file.commit();
}

bool is_undated_zip(const Path& file) {
    // The format's own calendar starts with 1980, in an unknown time zone.
    constexpr std::chrono::sys_seconds first_date = std::chrono::sys_days(std::chrono::year(1980) / 1 / 3);
    try {
        ZipReader reader(file);
        while (archive_entry* const entry = reader.next()) {
            if (archive_entry_mtime(entry) >= first_date.time_since_epoch().count()) return false;
        }
        return true;
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace gavel
