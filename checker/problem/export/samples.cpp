// What contestants get of the samples of a 2025-09 export. By default a judge shows and hands out the .in and the .ans,
// which in an interactive problem hold the interactor's secrets.
#include "checker/problem/export/draft.h"
#include "checker/support/encoding.h"

namespace gavel::exporting {
namespace {

// One side's lines of an interaction log, and the lines that part its passes.
std::string lines_from(char side, const std::string& log) {
    std::string text;
    for (const std::string_view line : split(log, '\n')) {
        if (line.starts_with(side) || line == "---") text.append(line.substr(line == "---" ? 0 : 1)).push_back('\n');
    }
    return text;
}

}  // namespace

void add_sample_downloads(Draft& draft) {
    auto& files = draft.files;
    Words hidden;
    for (const Test& test : draft.problem.tests) {
        const std::string base = "data/" + test.name;
        if (!test.sample || !draft.problem.rules.interactor) continue;
        if (files.contains(base + ".interaction") || files.contains(base + ".in.statement")) continue;
        for (const char* const extension : {".in.statement", ".ans.statement"}) files.try_emplace(base + extension);
        hidden.push_back(test.name);
    }
    if (!hidden.empty()) {
        draft.warn("these samples have no .interaction file, and are shown empty to keep the interactor's secrets: " +
                   join(hidden, ", "));
    }
    // What is shown in place of a file must also be handed out in its place.
    for (const auto& [name, file] : files) {
        if (!name.starts_with("data/") || contains(name, ".files/")) continue;
        const std::string base = Path(name).replace_extension();
        if (name.ends_with(".statement")) files.emplace(base + ".download", file);
        if (!name.ends_with(".interaction")) continue;
        const std::string log = clean_text(read_file(file.origin, mebibytes(64)));
        files.emplace(base + ".in.download", ExportedFile{lines_from('<', log)});
        files.emplace(base + ".ans.download", ExportedFile{lines_from('>', log)});
    }
}

}  // namespace gavel::exporting
