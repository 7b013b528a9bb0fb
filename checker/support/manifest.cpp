#include "checker/support/manifest.h"

#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "checker/support/error.h"
#include "checker/support/hash.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

constexpr std::string_view manifest_heading = "gavel-generated 1";
constexpr std::size_t fingerprint_size = 16;

}  // namespace

std::string fingerprint(const Blob& content) {
    return fingerprint_in(Hasher().add(content).hex());
}

std::string fingerprint_in(const std::string& hash) {
    return hash.substr(0, fingerprint_size);
}

std::string stored_fingerprint(const Path& path) {
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(path, ignored))) return "";
    return fs::is_regular_file(path, ignored) ? fingerprint(Blob::open(path)) : "not a file";
}

bool is_inner_name(const Path& name) {
    return !name.empty() && name.is_relative() && std::none_of(name.begin(), name.end(), [](const Path& part) {
        return part.empty() || part == "." || part == "..";
    });
}

Manifest Manifest::read(const Path& file) {
    Manifest manifest;
    std::error_code ignored;
    if (!fs::exists(file, ignored)) return manifest;
    const std::string text = read_file(file, mebibytes(512));
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const std::string_view line = trim(lines[at]);
        const std::string name(line.substr(std::min(line.size(), fingerprint_size + 1)));
        if (at == 0 ? line != manifest_heading : !is_inner_name(name)) {
            throw InputError(
                fmt::format("{}:{}: this is damaged, or from a newer Gavel; if you delete the file, the "
                            "files beside it count as hand-written",
                            file.string(), at + 1));
        }
        if (at > 0) manifest.add({name, std::string(line.substr(0, fingerprint_size))});
    }
    return manifest;
}

std::string Manifest::text() const {
    std::string text = fmt::format("{}\n", manifest_heading);
    for (const auto& [name, hash] : entries_) {
        // A name that would not be read back is left out, and so its file is never replaced.
        if (!contains(name, "\n") && trim(name) == name) text += fmt::format("{} {}\n", hash, name);
    }
    return text;
}

void Manifest::remove(const std::string& file) {
    while (lists(file)) entries_.erase(entries_.lower_bound({file, ""}));
}

bool Manifest::lists(const std::string& file) const {
    const auto found = entries_.lower_bound({file, ""});
    return found != entries_.end() && found->first == file;
}

}  // namespace gavel
