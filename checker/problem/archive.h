#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "checker/support/blob.h"
#include "checker/support/file.h"

namespace gavel {

struct ArchiveCaps {
    Bytes size = mebibytes(2048);  // of all files, unpacked
    std::size_t entries = 250'000;
    std::size_t depth = 32;
};

// Whether it is a regular file that starts as a zip does, whatever its name.
bool is_zip(const Path& file);

// Unpacks into an empty folder, keeping executable bits and times. Names that are not marked as UTF-8 keep their bytes.
// Throws InputError for a zip that is damaged, encrypted or past a cap, or has a path or link that leads outside.
void unpack_zip(const Path& zip, const Path& folder, const ArchiveCaps& caps = {});

// A zip that appears whole at commit(), or not at all. The same files always give the same bytes.
class ZipWriter {
public:
    explicit ZipWriter(const Path& zip);
    ~ZipWriter();

    void add(const std::string& name, const Blob& content, bool executable = false);
    void commit();

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Whether the file is a zip as ZipWriter leaves one, with no dates. Whatever a person puts into a zip has one.
bool is_undated_zip(const Path& file);

}  // namespace gavel
