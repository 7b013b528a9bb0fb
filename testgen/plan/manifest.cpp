#include "testgen/plan/manifest.h"

#include <fmt/core.h>

#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel {

Manifest load_generated(const Path& folder, bool with_samples) {
    Manifest all;
    const auto add = [&](const Path& file, std::string_view prefix) {
        const Manifest listed = Manifest::read(file);
        for (const auto& [name, hash] : listed.entries()) {
            if (!name.ends_with(".in") && !name.ends_with(".ans")) {
                throw InputError(
                    fmt::format("{}: this is damaged, as {} is no file of a test", file.string(), in_quotes(name)));
            }
            all.add({std::string(prefix) + name, hash});
        }
    };
    add(folder / generated_name, "");
    if (with_samples) add((folder / planned_samples_name).lexically_normal(), samples_beside);
    return all;
}

}  // namespace gavel
