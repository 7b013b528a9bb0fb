#pragma once

#include <set>
#include <string>
#include <utility>

#include "checker/support/blob.h"

namespace gavel {

// A short hash of a file's bytes.
std::string fingerprint(const Blob& content);
// The same, from its content_hash().
std::string fingerprint_in(const std::string& hash);

// How the name of a Kattis package's sample starts, as seen from data/secret.
constexpr std::string_view samples_beside = "../sample/";

// The files that `gen` wrote in a folder, each with its fingerprint. It is how they are told from hand-written ones.
class Manifest {
public:
    using Entry = std::pair<std::string, std::string>;  // the path within the folder, and the fingerprint

    // Empty if the folder has none. The samples beside the folder have a file of their own. Throws InputError.
    static Manifest load(const Path& folder, bool with_samples = false);
    void save(const Path& folder, bool with_samples = false) const;

    // A file may be listed twice while it is being replaced.
    void add(Entry entry) { entries_.insert(std::move(entry)); }
    void remove(const std::string& file);
    bool has(const Entry& entry) const { return entries_.contains(entry); }
    bool lists(const std::string& file) const;
    const std::set<Entry>& entries() const { return entries_; }

private:
    void read(const Path& path, std::string_view prefix);

    std::set<Entry> entries_;
};

}  // namespace gavel
