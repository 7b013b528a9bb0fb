#include "checker/problem/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <clocale>
#include <memory>
#include <optional>
#include <utility>

#include "checker/problem/tree.h"
#include "checker/support/encoding.h"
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

class ArchiveReader {
public:
    explicit ArchiveReader(const Path& file) : fd_(open_file(file)), noun_(noun_for(file)) {
        // Not libarchive's "all": that starts other programs, reads any text as an mtree, and half of a cut zip.
        for (const auto support :
             {archive_read_support_format_zip_seekable, archive_read_support_format_tar,
              archive_read_support_format_7zip, archive_read_support_format_rar, archive_read_support_format_rar5,
              archive_read_support_format_cab, archive_read_support_format_cpio, archive_read_support_format_lha,
              archive_read_support_format_iso9660, archive_read_support_format_xar, archive_read_support_filter_gzip,
              archive_read_support_filter_bzip2, archive_read_support_filter_xz, archive_read_support_filter_lzma,
              archive_read_support_filter_lzip, archive_read_support_filter_zstd, archive_read_support_filter_lz4,
              archive_read_support_filter_compress}) {
            support(archive_.get());
        }
        if (archive_read_open_fd(archive_.get(), fd_.get(), 1U << 16U) != ARCHIVE_OK) fail();
    }

    static std::string noun_for(const Path& file) {
        return lower_case(file.extension().string()) == ".zip" ? "zip" : "archive";
    }

    bool is_zip() const { return (archive_format(archive_.get()) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP; }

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
        throw InputError(fmt::format("is damaged or is not {} {} ({})", noun_ == "zip" ? "a" : "an", noun_,
                                     trim(cause != nullptr ? cause : "cut short")));
    }

    Fd fd_;
    std::string noun_;
    std::unique_ptr<archive, decltype(&archive_read_free)> archive_{archive_read_new(), archive_read_free};
    std::string buffer_ = std::string(1U << 16U, '\0');
};

// An entry's name: relative, and with no "." or ".." in it. Empty for the archive's own folder.
struct EntryName {
    std::string path;
    bool leads_outside = false;  // `path` is then as it was written
    std::size_t depth = 0;
    std::optional<std::string> unwanted_folder;  // that it lies in
};

class Unpacker {
public:
    Unpacker(const Path& archive, const Path& folder, const UnpackOptions& options)
        : archive_(archive),
          folder_(folder),
          options_(options),
          outside_("outside the " + ArchiveReader::noun_for(archive)) {}

    Unpacked unpack() {
        check_contents();
        make_folder(folder_);
        ArchiveReader reader(archive_);
        while (archive_entry* const entry = reader.next()) unpack_entry(reader, entry);
        make_links();
        result_.size = std::max(result_.size, written_);
        return std::move(result_);
    }

private:
    struct Link {
        std::string name;
        std::string target;
    };

    EntryName read_name(const char* raw) const {
        std::string name = decode_name(raw != nullptr ? raw : "", options_.names_encoding);
        if (valid_utf8(name) == name) name = replace_all(name, "\\", "/");  // in Shift JIS it may be half a letter
        EntryName result;
        for (const std::string_view part : split(name, '/')) {
            if (part == ".." || name.starts_with('/') || name.find(":/") == 1) return {name, true};
            if (part.empty() || part == ".") continue;
            if (!result.unwanted_folder && result.depth > 0 && options_.is_unwanted_folder &&
                result.depth <= options_.caps.depth &&
                options_.is_unwanted_folder(Path(result.path).filename().native())) {
                result.unwanted_folder = result.path;
            }
            result.path.append(result.depth++ > 0 ? "/" : "").append(part);
        }
        return result;
    }

    void charge(Bytes& total, std::uint64_t more) const {
        const Bytes most = options_.caps.size;
        if (more > most.count - total.count) throw InputError("unpacks past the limit of " + format_size(most));
        total.count += more;
    }

    // Refuses what the table of contents already gives away, before a byte is written.
    void check_contents() {
        ArchiveReader reader(archive_);
        std::size_t listed = 0;
        std::string last_unwanted;
        while (archive_entry* const entry = reader.next()) {
            const EntryName name = read_name(archive_entry_pathname(entry));
            const auto count = [](std::size_t& entries, std::size_t most) {
                if (++entries > most) throw InputError("has more than " + plural(most, "file"));
            };
            if (!name.unwanted_folder || std::exchange(last_unwanted, *name.unwanted_folder) != *name.unwanted_folder) {
                count(result_.entries, options_.caps.entries);
            }
            count(listed, std::max(options_.caps.entries, ArchiveCaps{}.entries));
            if (archive_entry_is_encrypted(entry) != 0) throw InputError(in_quotes(name.path) + " needs a password");
            // In any other format, passing an entry may mean decompressing it.
            if (name.unwanted_folder && reader.is_zip()) continue;
            charge(result_.size, static_cast<std::uint64_t>(archive_entry_size(entry)));
        }
    }

    void reject(const std::string& name, const std::string& reason, bool leads_outside = false) {
        constexpr std::size_t most_left_out = 1000;
        if (!options_.leave_out_bad_entries) throw InputError(in_quotes(name) + ' ' + reason);
        if (result_.left_out.size() == most_left_out)
            throw InputError("has more than 1,000 files that cannot be unpacked");
        result_.left_out.push_back({name, reason, leads_outside});
    }

    void reject_link(const Link& link) {
        reject(link.name, fmt::format("is a link to {}, {}", in_quotes(link.target), outside_));
    }

    void reject_for_errno(const std::string& name) {
        if (errno == ENOSPC || errno == EDQUOT || errno == EIO)
            throw JudgeError(with_errno("cannot unpack " + in_quotes(name)));
        reject(name, errno == EEXIST ? "is in it twice" : with_errno("cannot be unpacked"));
    }

    void unpack_entry(ArchiveReader& reader, archive_entry* entry) {
        const char* const raw = archive_entry_pathname(entry);
        if (raw == nullptr) return reject("?", "has a name that cannot be read", true);
        const EntryName read = read_name(raw);
        const std::string& name = read.unwanted_folder ? *read.unwanted_folder : read.path;
        const bool is_folder = read.unwanted_folder || archive_entry_filetype(entry) == AE_IFDIR;
        if (read.leads_outside) return reject(name, "leads " + outside_, true);
        if (name.empty()) return;
        if (!read.unwanted_folder && read.depth > options_.caps.depth) {
            return reject(name, fmt::format("is nested more than {} folders deep", options_.caps.depth));
        }
        const Path path = folder_ / name;
        std::error_code error;
        fs::create_directories(is_folder ? path : path.parent_path(), error);
        errno = error.value();
        if (error) return reject_for_errno(name);
        if (is_folder) return;
        if (const char* const first = archive_entry_hardlink(entry)) return add_second_name(name, read_name(first));
        if (archive_entry_filetype(entry) == AE_IFLNK) {
            const char* const target = archive_entry_symlink(entry);
            return links_.push_back({name, decode_name(target != nullptr ? target : "", options_.names_encoding)});
        }
        // A zip of what came down a pipe says that its file is one.
        if (archive_entry_filetype(entry) != AE_IFREG && !reader.is_zip()) return reject(name, "is not a regular file");
        unpack_file(reader, entry, name);
    }

    void unpack_file(ArchiveReader& reader, archive_entry* entry, const std::string& name) {
        const mode_t mode = (archive_entry_perm(entry) & S_IXUSR) != 0 ? 0755 : 0644;
        const Fd file(::open((folder_ / name).c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
        if (!file) return reject_for_errno(name);
        for (std::string_view part = reader.read(); !part.empty(); part = reader.read()) {
            charge(written_, part.size());
            if (!write_all(file.get(), part)) throw JudgeError(with_errno("cannot unpack " + in_quotes(name)));
        }
        const timespec written{archive_entry_mtime(entry), 0};
        const timespec times[] = {written, written};
        ::futimens(file.get(), times);
    }

    // A tar holds the content of hard links once. Each counts in full, as it may be copied later.
    void add_second_name(const std::string& name, const EntryName& first) {
        if (first.leads_outside) return reject_link({name, first.path});
        if (::link((folder_ / first.path).c_str(), (folder_ / name).c_str()) != 0) return reject_for_errno(name);
        charge(written_, fs::file_size(folder_ / name));
    }

    // Links are made last, when every folder exists, so nothing is ever written through one.
    void make_links() {
        std::vector<const Link*> made;
        for (const Link& link : links_) {
            const Path target = (Path(link.name).parent_path() / link.target).lexically_normal();
            if (target.empty() || target.is_absolute() || *target.begin() == "..") {
                reject_link(link);
            } else if (::symlink(link.target.c_str(), (folder_ / link.name).c_str()) != 0) {
                reject_for_errno(link.name);
            } else {
                made.push_back(&link);
            }
        }
        const Path root = fs::canonical(folder_);
        for (const Link* link : made) {
            std::error_code dangling;
            const Path target = fs::canonical(folder_ / link->name, dangling);
            if (dangling || is_inside(target, root)) continue;
            reject_link(*link);
            fs::remove(folder_ / link->name);
        }
    }

    const Path& archive_;
    const Path& folder_;
    const UnpackOptions& options_;
    std::string outside_;
    Unpacked result_;
    Bytes written_;
    std::vector<Link> links_;
};

}  // namespace

bool is_archive(const Path& file) {
    if (!is_file(file)) return false;
    try {
        // One that is cut short is still an archive, so that the error says what is wrong with it.
        const std::string start = Blob::open(file).head({4});
        return start == "PK\3\4" || start == "PK\5\6" || ArchiveReader(file).next() != nullptr;
    } catch (const InputError&) {
        return has_archive_extension(file);
    }
}

bool has_archive_extension(const Path& file) {
    const auto known = split(
        ".zip .7z .rar .tar .tgz .tbz .tbz2 .txz .tzst .gz .bz2 .xz .zst .lz .lzma .lz4 .z .cab .cpio "
        ".lha .lzh .iso .xar",
        ' ');
    return std::ranges::count(known, lower_case(file.extension().string())) > 0;
}

Path without_archive_extension(const Path& file) {
    Path bare = Path(file).replace_extension();
    return lower_case(bare.extension().string()) == ".tar" ? bare.replace_extension() : bare;
}

Unpacked unpack_archive(const Path& archive, const Path& folder, const UnpackOptions& options) {
    open_file(archive);
    const Utf8Locale locale;
    return in_context(archive.string(), [&] { return Unpacker(archive, folder, options).unpack(); });
}

void ZipWriter::check(std::ptrdiff_t status) const {
    if (status >= ARCHIVE_WARN) return;
    errno = archive_errno(zip_.get());
    throw JudgeError(with_errno("cannot write the zip"));
}

ZipWriter::ZipWriter(const Path& zip) : zip_(archive_write_new(), archive_write_free) {
    check(archive_write_set_format_zip(zip_.get()));
    check(archive_write_set_bytes_in_last_block(zip_.get(), 1));
    check(archive_write_open_filename(zip_.get(), zip.c_str()));
}

void ZipWriter::add(const std::string& name, const Blob& content, bool executable) {
    const Utf8Locale locale;
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name.c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (executable ? 0755U : 0644U));
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(content.size().count));
    check(archive_write_header(zip_.get(), entry.get()));
    content.for_each_chunk([&](std::string_view chunk) {
        throw_if_interrupted();
        check(archive_write_data(zip_.get(), chunk.data(), chunk.size()));
    });
}

void ZipWriter::commit() {
    check(archive_write_close(zip_.get()));
}

bool is_undated_zip(const Path& file) {
    // The format's own calendar starts with 1980, in an unknown time zone.
    constexpr std::chrono::sys_seconds first_date = std::chrono::sys_days(std::chrono::year(1980) / 1 / 3);
    try {
        ArchiveReader reader(file);
        while (archive_entry* const entry = reader.next()) {
            if (archive_entry_mtime(entry) >= first_date.time_since_epoch().count()) return false;
        }
        return reader.is_zip();
    } catch (const InputError&) {
        return false;
    }
}

}  // namespace gavel
