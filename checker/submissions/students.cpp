#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include "checker/problem/archive.h"
#include "checker/problem/verdict_folders.h"
#include "checker/submissions/steps.h"

namespace gavel {
namespace {

using PathCensus = std::map<std::string, std::size_t>;  // how many students lie under each start of a path

Words parts_of(const Found& found) {
    const Path path = (fs::current_path() / found.shown).lexically_normal().relative_path();
    Words parts(path.begin(), path.end());
    if (parts.size() > 1 && parts.back().empty()) parts.pop_back();
    return parts;
}

Owner owner_by_path(const Words& path, const PathCensus& census, std::size_t students, bool is_folder) {
    std::string prefix;
    Path own;
    bool is_file = true;
    for (const std::string& part : path) {
        const std::size_t sharing = census.at(prefix += '/' + part);
        const bool is_last = &part == &path.back();
        if (sharing < students || is_last) own /= part;
        if (sharing > 1 || is_verdict_folder(part) || own.empty()) continue;
        is_file = (is_last && !is_folder) || has_archive_extension(own);
        break;
    }
    const Path bare = has_archive_extension(own) ? without_archive_extension(own) : Path(own).replace_extension();
    return {.id = prefix, .names = {is_file ? bare : own, own}, .identity = prefix};
}

// As "late", "hw2 submissions" and "2025-01-31" are.
bool has_name_of_a_class(const Found& folder, const std::string& problem) {
    static const std::regex form(
        "([-_ .0-9]|(class|late|student|submission|sub|handin|upload|download|work|all|new|extra|regrade|resubmission|"
        "section|group|week|tmp|temp|solution|sol|src|code|program|hw|homework|ex|exercise|lab|task|problem|"
        "assignment)s?(?![a-z]))*");
    constexpr std::size_t longest = 100;
    const Words parts = parts_of(folder);
    if (parts.empty() || is_verdict_folder(parts.back())) return true;
    std::string name =
        lower_case((folder.is_archive ? without_archive_extension(parts.back()) : Path(parts.back())).string());
    if (!problem.empty()) name = replace_all(name, lower_case(problem), " ");
    const bool is_id = name.size() > 4 && std::ranges::all_of(name, [](char c) { return c >= '0' && c <= '9'; });
    return !is_id && name.size() <= longest && std::regex_match(name, form);
}

// Adds the student and then the folders around it. Returns whether it is there.
bool trace(const Found& student, const Found& folder, std::vector<const Found*>& around) {
    for (const Found& child : folder.children) {
        if (&child != &student && !trace(student, child, around)) continue;
        around.push_back(&child);
        return true;
    }
    return false;
}

}  // namespace

bool has_name_of_a_task(const Found& found, const std::string& problem) {
    static const std::regex form(
        R"((main|__main__|index|app|run|sol|solution|src|code|prog|program|hw|homework|ex|exercise|lab|task|problem|assignment)([-_ ]?\d{1,2}[a-z]?)?)");
    const std::string stem = lower_case(Path(found.name).stem().string());
    return stem == lower_case(problem) || std::regex_match(stem, form);
}

const Found& namesake_of_lone(const Found& student, const Found& operands, const std::string& problem) {
    std::vector<const Found*> around;
    if (!student.owner) trace(student, operands, around);
    auto own = std::ranges::find_if(around, [&](const Found* found) {
        return found->is_folder() && !has_name_of_a_task(*found, problem) && !has_name_of_a_class(*found, problem);
    });
    if (own == around.end())
        own = std::ranges::find_if(around, [&](auto* found) { return !has_name_of_a_task(*found, problem); });
    return own != around.end() ? **own : student;
}

std::vector<StudentName> name_students(const std::vector<const Found*>& students) {
    std::vector<Words> paths;
    PathCensus census;
    for (const Found* student : students) {
        std::string prefix;
        for (const std::string& part : paths.emplace_back(parts_of(*student))) ++census[prefix += '/' + part];
    }
    std::vector<Owner> owners;
    std::map<std::string, std::set<std::string>> claims;
    for (const Found* student : students) {
        const bool is_folder = student->is_plain_folder();
        Owner& owner = owners.emplace_back(
            student->owner ? *student->owner : owner_by_path(paths[owners.size()], census, paths.size(), is_folder));
        owner.names.push_back(owner.id);
        owner.id.insert(0, student->owner ? owner.naming + ':' : "");
        for (std::string& name : owner.names) {
            if (valid_utf8(name) != name) name = printable_line(name);  // or two could look alike in JSON
            claims[name].insert(owner.id);
        }
    }
    std::map<std::string, std::string> by_id;
    std::vector<StudentName> names;
    for (const Owner& owner : owners) {
        const auto is_free = [&](const std::string& name) { return !name.empty() && claims[name].size() == 1; };
        const auto free = std::ranges::find_if(owner.names, is_free);
        const std::string name =
            free != owner.names.end() ? *free : fmt::format("{} ({})", owner.names.front(), names.size() + 1);
        names.push_back({by_id.emplace(owner.id, name).first->second, owner.identity});
    }
    return names;
}

}  // namespace gavel
