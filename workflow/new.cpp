#include "workflow/new.h"

#include "checker/support/file_change.h"
#include "testgen/arguments/first_spec.h"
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
    Starter starter = options.starter;
    const std::string spec =
        starter.function ? in_context("--function", [&] { return arguments::first_spec(*starter.function); }) : "";
    FileChange change(folder, events.warn);
    NewResult result{fs::canonical(folder).filename()};
    if (starter.title.empty()) starter.title = result.problem;
    const std::vector<NamedFile> files =
        starter.function ? function_package(starter, spec, arguments::small_rule(spec)) : starter_package(starter);
    const TempFolder temporary;
    const Path root = temporary.path() / result.problem;
    for (const NamedFile& file : files) {
        make_folder((root / file.name).parent_path());
        write_file(root / file.name, file.content);
        result.written.push_back(file.name);
    }
    GenOptions gen{options.on};
    gen.on.problem = root;
    try {
        // A function has no solution yet to write the answers.
        for (const std::string& name : starter.function ? Words{} : generate(gen, events).drift.missing)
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
