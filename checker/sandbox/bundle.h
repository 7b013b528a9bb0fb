#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/blob.h"

// A bundle is a flat list of files in one Blob. It carries a working folder into and out of the sandbox.
namespace gavel {

struct NamedFile {
    std::string name;  // relative, with '/' between folders; a name that ends in '/' is an empty folder
    std::string content;
    bool executable = false;
};

// Whether `name` stays under any folder that it is joined to.
bool is_safe_name(std::string_view name);

Blob pack(const std::vector<NamedFile>& files);
// Every regular file under `folder`. Throws InputError past 512 MiB or 10,000 files.
// They come after the files of `below`, and so replace any of the same name.
Blob pack_folder(const Path& folder, const Blob& below = {});
bool is_in_bundle(const Blob& bundle, std::string_view name);
// One file of the bundle, or an empty optional.
std::optional<Blob> find_in_bundle(const Blob& bundle, std::string_view name);
// A bundle of just the files whose names are wanted.
Blob keep_in_bundle(const Blob& bundle, const std::function<bool(const std::string&)>& wanted);
// Writes the files under `folder`, readable by everyone who can reach it.
void unpack(const Blob& bundle, const Path& folder);

}  // namespace gavel
