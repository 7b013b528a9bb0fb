#pragma once

#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "checker/support/blob.h"

namespace gavel {

// A short hash of a file's bytes.
std::string fingerprint(const Blob& content);
// The same, from the whole hash.
std::string fingerprint_in(const std::string& hash);
// Empty if nothing has that name. What is not a regular file gives a text that is no fingerprint.
std::string stored_fingerprint(const Path& path);

// Files that Gavel wrote, each with its fingerprint. It is how they are told from a person's files, and from edited
// ones.
class Manifest {
public:
    using Entry = std::pair<std::string, std::string>;  // the path within the folder, and the fingerprint

    // Empty if there is no such file. Throws InputError.
    static Manifest read(const Path& file);
    std::string text() const;

    void add(Entry entry) { entries_.insert(std::move(entry)); }
    void remove(const std::string& file);
    bool has(const Entry& entry) const { return entries_.contains(entry); }
    bool lists(const std::string& file) const;
    const std::set<Entry>& entries() const { return entries_; }

private:
    std::set<Entry> entries_;  // a stored manifest may list a file twice
};

// Whether the name can only mean something within a folder: it is relative, and has no "." or "..".
bool is_inner_name(const Path& name);

}  // namespace gavel
