// Which file is whose in a folder of feedback pages.
#include <algorithm>

#include "checker/support/hash.h"
#include "checker/support/interrupt.h"
#include "cli/console.h"
#include "cli/report/feedback.h"

namespace gavel::cli {
namespace {

// A name that every file system and mail program takes, in any script, and that no kept copy has.
std::string plain_page_name(std::string_view student) {
    constexpr std::size_t longest = 150;
    std::string name = replace_all(std::string(first_bytes(printable_line(student), longest)), ".kept", "_kept");
    for (char& c : name) c = contains(R"(/\:*?"<>|)", {&c, 1}) ? '_' : c;
    return name.empty() || name.find_first_of(".- ") == 0 ? '_' + name : name;
}

// By student. No two differ only in case.
std::map<std::string, std::string> page_names(const std::map<std::string, StudentWork>& work,
                                              const OutputManifest& manifest) {
    std::map<std::string, std::string> names;
    std::multiset<std::u32string> claims;
    for (const auto& [file, record] : manifest) {
        claims.insert(without_case(file));
        if (record.is_page && !record.students.empty()) names[record.students.front()] = file;
    }
    for (const auto& each : work) claims.insert(without_case(plain_page_name(each.first) + ".html"));
    for (const auto& each : work) {
        const std::string plain = plain_page_name(each.first);
        const bool is_free = claims.count(without_case(plain + ".html")) == 1;
        names.try_emplace(each.first,
                          plain + (is_free ? "" : '-' + Hasher().add(each.first).hex().substr(0, 12)) + ".html");
    }
    return names;
}

}  // namespace

Words stage_feedback_pages(OutputChange& change, const Path& folder, const BatchResult& batch,
                           const std::string& subject) {
    const std::map<std::string, StudentWork> work = work_by_student(batch);
    const OutputManifest earlier = change.manifest(folder);
    const std::map<std::string, std::string> files = page_names(work, earlier);
    const PublicNames names(*batch.problem);
    std::set<std::string> others;
    for (const Path& file : list_folder(folder)) {
        const auto known = earlier.find(file.filename());
        if (known != earlier.end() ? known->second.is_page : file.extension() == ".html")
            others.insert(file.filename());
    }
    for (const auto& each : work) {
        throw_if_interrupted();
        const std::string& file = files.at(each.first);
        const Blob page = Blob::of(feedback_page(batch, names, each.first, each.second));
        others.erase(file);
        if (const std::string same = fingerprint(page);
            earlier.contains(file) && earlier.at(file).fingerprint == same) {
            if (stored_fingerprint(folder / file) != same)
                note(file + " keeps your edits, as its results are the same");
            continue;
        }
        const Words students(std::max<std::size_t>(each.second.submissions.size(), 1), each.first);
        change.write(folder / file, {.subject = subject, .students = students, .is_page = true},
                     [&](const Path& draft) { page.save(draft); });
    }
    return {others.begin(), others.end()};
}

}  // namespace gavel::cli
