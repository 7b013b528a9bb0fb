#include "checker/sandbox/bundle.h"

#include <algorithm>

#include "checker/sandbox/bundle_format.h"
#include "checker/sandbox/system_call.h"
#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

template <typename Error, typename Action>
auto failing_as(const std::string& context, Action action) {
    try {
        return action();
    } catch (const std::system_error& error) {
        throw Error(context + ": " + error.what());
    }
}

Fd open_folder(const Path& folder) {
    return Fd(checked(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC), "open"));
}

}  // namespace

bool is_safe_name(std::string_view name) {
    return bundle_format::is_safe_name(name);
}

Blob pack(const std::vector<NamedFile>& files) {
    Bytes size;
    for (const NamedFile& file : files) size.count += file.content.size();
    Blob bundle = Blob::scratch(size);
    for (const NamedFile& file : files) {
        if (!is_safe_name(file.name)) throw InputError(in_quotes(file.name) + " cannot be the name of a file");
        bundle.append(bundle_format::heading({file.name, file.executable, 0, file.content.size()}));
        bundle.append(file.content);
    }
    return bundle;
}

Blob pack_folder(const Path& folder, const Blob& below) {
    Blob bundle = Blob::scratch(mebibytes(512));
    below.for_each_chunk([&](std::string_view bytes) { bundle.append(bytes); });
    failing_as<InputError>(folder, [&] { bundle_format::pack(open_folder(folder).get(), bundle.fd(), true); });
    return bundle;
}

bool is_in_bundle(const Blob& bundle, std::string_view name) {
    const auto entries = failing_as<JudgeError>("working folder", [&] { return bundle_format::list(bundle.fd()); });
    return std::ranges::find(entries, name, &bundle_format::Entry::name) != entries.end();
}

std::optional<Blob> find_in_bundle(const Blob& bundle, std::string_view name) {
    return failing_as<JudgeError>("working folder", [&]() -> std::optional<Blob> {
        for (const bundle_format::Entry& entry : bundle_format::list(bundle.fd())) {
            if (entry.name != name) continue;
            Blob file = Blob::scratch({entry.size});
            bundle_format::copy_content(bundle.fd(), entry, file.fd());
            return file;
        }
        return std::nullopt;
    });
}

Blob keep_in_bundle(const Blob& bundle, const std::function<bool(const std::string&)>& wanted) {
    Blob kept = Blob::scratch(bundle.size());
    failing_as<JudgeError>("working folder", [&] {
        for (const bundle_format::Entry& entry : bundle_format::list(bundle.fd())) {
            if (!wanted(entry.name)) continue;
            kept.append(bundle_format::heading(entry));
            bundle_format::copy_content(bundle.fd(), entry, kept.fd());
        }
    });
    return kept;
}

void unpack(const Blob& bundle, const Path& folder) {
    failing_as<JudgeError>(folder, [&] { bundle_format::unpack(bundle.fd(), open_folder(folder).get()); });
}

}  // namespace gavel
