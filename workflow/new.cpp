#include "workflow/new.h"

#include "checker/support/file_change.h"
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

// The package is made elsewhere, so that it lands together with its tests.
NewResult new_package(const NewOptions& options, const Events& events) {
    const Path folder = options.on.problem.value_or("");
    finish_change(folder, events.warn);
    require_empty_folder(folder);
    FileChange change(folder, events.warn);
    NewResult result{fs::canonical(folder).filename()};
    Starter starter = options.starter;
    if (starter.title.empty()) starter.title = result.problem;
    const TempFolder temporary;
    const Path root = temporary.path() / result.problem;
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
        events.warn("the tests are not made yet; run gavel gen once this is mended: " +
                    replace_all(error.what(), root.native(), folder.native()));
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root)) {
        if (entry.is_regular_file()) change.write(entry.path().lexically_relative(root), Blob::open(entry));
    }
    change.commit();
    return result;
}

}  // namespace gavel
