#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/blob.h"
#include "checker/support/file.h"

struct archive;

namespace gavel {

struct ArchiveCaps {
    Bytes size = mebibytes(2048);  // of all files, unpacked
    std::size_t entries = 250'000;
    std::size_t depth = 32;
};

struct UnpackOptions {
    ArchiveCaps caps;
    std::string names_encoding;  // of the names that are not UTF-8, which otherwise keep their bytes
    bool leave_out_bad_entries = false;
    std::function<bool(std::string_view name)> is_unwanted_folder;  // such a folder is made, and left empty
};

struct Unpacked {
    struct BadEntry {
        std::string name;
        std::string reason;
        bool leads_outside = false;  // so the name is no path within the archive
    };

    Bytes size;
    std::size_t entries = 0;
    std::vector<BadEntry> left_out;
};

// Whether it is a regular file that starts as an archive does, whatever its name.
bool is_archive(const Path& file);
// A document or a .jar is a zip too, so among submissions only the name tells.
bool has_archive_extension(const Path& file);
// "class" for "class.tar.gz".
Path without_archive_extension(const Path& file);

// Unpacks a zip, tar, 7z, rar or the like into an empty folder, keeping executable bits and times.
// Throws InputError for one that is damaged, encrypted or past a cap, and for a bad entry that is not to be left out:
// a path or link that leads outside, a device, or a name that is repeated, too long or too deep.
Unpacked unpack_archive(const Path& archive, const Path& folder, const UnpackOptions& options = {});

// A zip that is complete at commit(). The same files always give the same bytes.
class ZipWriter {
public:
    explicit ZipWriter(const Path& zip);

    void add(const std::string& name, const Blob& content, bool executable = false);
    void commit();

private:
    void check(std::ptrdiff_t status) const;

    std::shared_ptr<archive> zip_;
};

// Whether the file is a zip as ZipWriter leaves one, with no dates. Whatever a person puts into a zip has one.
bool is_undated_zip(const Path& file);

}  // namespace gavel
