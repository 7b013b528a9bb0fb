#include "testgen/plan/manifest.h"

#include <fmt/core.h>

#include "checker/cache/memo.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

// The problem formats take a name that starts with a dot for absent.
constexpr std::string_view manifest_name = ".gavel-generated";
// For the plan's samples. Those that `gen --out` wrote in the same folder are not the plan's to remove.
constexpr std::string_view samples_manifest = "sample/.gavel-planned";
constexpr std::string_view manifest_heading = "gavel-generated 1";
constexpr std::size_t fingerprint_size = 16;

bool is_test_file_name(const Path& file) {
    return file.is_relative() && file == file.lexically_normal() && *file.begin() != ".." &&
           (file.extension() == ".in" || file.extension() == ".ans");
}

}  // namespace

std::string fingerprint(const Blob& content) {
    return fingerprint_in(content_hash(content));
}

std::string fingerprint_in(const std::string& hash) {
    return hash.substr(0, fingerprint_size);
}

Manifest Manifest::load(const Path& folder, bool with_samples) {
    Manifest manifest;
    manifest.read(folder / manifest_name, "");
    if (with_samples) manifest.read(folder.parent_path() / samples_manifest, samples_beside);
    return manifest;
}

void Manifest::read(const Path& path, std::string_view prefix) {
    if (!fs::exists(path)) return;
    const std::string text = read_file(path, mebibytes(512));
    const std::vector<std::string_view> lines = split(trim(text), '\n');
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const std::string_view line = trim(lines[at]);
        const std::string file(line.substr(std::min(line.size(), fingerprint_size + 1)));
        if (at == 0 ? line != manifest_heading : file.empty() || !is_test_file_name(file)) {
            throw InputError(
                fmt::format("{}:{}: this is damaged, or from a newer Gavel; if you delete the file, the "
                            "tests beside it count as hand-written",
                            path.string(), at + 1));
        }
        if (at > 0) add({std::string(prefix) + file, std::string(line.substr(0, fingerprint_size))});
    }
}

void Manifest::save(const Path& folder, bool with_samples) const {
    std::string own;
    std::string samples;
    for (const auto& [name, hash] : entries_) {
        const bool beside = name.starts_with(samples_beside);
        (beside ? samples : own) += fmt::format("{} {}\n", hash, name.substr(beside ? samples_beside.size() : 0));
    }
    write_file(folder / manifest_name, fmt::format("{}\n{}", manifest_heading, own));
    if (!with_samples) return;
    const Path path = folder.parent_path() / samples_manifest;
    if (samples.empty()) {
        if (fs::exists(path)) fs::remove(path);
        return;
    }
    make_folder(path.parent_path());
    write_file(path, fmt::format("{}\n{}", manifest_heading, samples));
}

void Manifest::remove(const std::string& file) {
    while (lists(file)) entries_.erase(entries_.lower_bound({file, ""}));
}

bool Manifest::lists(const std::string& file) const {
    const auto found = entries_.lower_bound({file, ""});
    return found != entries_.end() && found->first == file;
}

}  // namespace gavel
