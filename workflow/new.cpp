#include "workflow/new.h"

#include "workflow/gen.h"

namespace gavel {
namespace {

// A fresh clone of an empty repository counts as empty.
void require_empty_folder(const Path& folder) {
    if (folder.empty()) throw InputError("the folder's name is empty");
    std::error_code ignored;
    if (!fs::exists(fs::symlink_status(folder, ignored))) return;
    if (!fs::is_directory(folder, ignored)) throw InputError(folder.string() + ": exists, and is not a folder");
    for (const Path& entry : list_folder(folder)) {
        if (entry.filename().native().starts_with('.')) continue;
        throw InputError(folder.string() + ": is not empty; name a new folder");
    }
}

}  // namespace

NewResult new_package(const NewOptions& options, const Events& events) {
    const Path folder = options.on.problem.value_or("");
    require_empty_folder(folder);
    make_folder(folder);
    const Path root = fs::canonical(folder);
    NewResult result{root.filename()};
    Starter starter = options.starter;
    if (starter.title.empty()) starter.title = result.problem;
    for (const NamedFile& file : starter_package(starter)) {
        make_folder((root / file.name).parent_path());
        write_file(root / file.name, file.content);
        result.written.push_back(file.name);
    }
    GenOptions gen{options.on};
    gen.on.problem = root;
    try {
        for (const std::string& name : generate(gen, events).drift.missing)
            result.generated.push_back((Path("data/secret") / name).lexically_normal());
    } catch (const JudgeError& error) {
        events.warn(std::string("the tests are not made yet; run gavel gen once this is mended: ") + error.what());
    }
    return result;
}

}  // namespace gavel
