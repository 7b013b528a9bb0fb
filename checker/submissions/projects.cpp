#include "checker/submissions/projects.h"

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include "checker/submissions/steps.h"

namespace gavel {
namespace {

// The end of a project file's name, and its language.
constexpr std::pair<std::string_view, std::string_view> project_files[] = {
    {".csproj", "csharp"},
    {".cabal", "haskell"},
    {"package.yaml", "haskell"},
    {"stack.yaml", "haskell"},
    {"dune-project", "ocaml"},
    {".lpi", "pascal"},
    {".dproj", "pascal"},
    {"Gemfile", "ruby"},
    {".Rproj", "r"},
    {"composer.json", "php"},
    {"tsconfig.json", "typescript"},
    {".rockspec", "lua"},
};

std::set<std::string_view> project_languages(const Found& folder) {
    std::set<std::string_view> languages;
    for (const Found& child : folder.children) {
        for (const auto& [ending, language] : project_files) {
            if (child.kind == Found::Kind::other && child.name.ends_with(ending)) languages.insert(language);
        }
    }
    return languages;
}

}  // namespace

bool has_project_file(const Found& folder, const Found& source) {
    return source.outline.language != nullptr && project_languages(folder).contains(source.outline.language->name);
}

const Found* main_of_project(const Found& folder) {
    const std::set<std::string_view> languages = project_languages(folder);
    if (languages.empty()) return nullptr;
    const std::vector<const Found*> files = files_under(folder);
    std::vector<const SourceOutline*> own;
    for (const Found* file : files) {
        if (file->owner) return nullptr;
        if (file->kind != Found::Kind::source) continue;
        if (languages.contains(file->outline.language->name)) {
            own.push_back(&file->outline);
        } else if (file->outline.has_main && !has_name_of_a_side_job(*file, folder)) {
            return nullptr;
        }
    }
    const SourceOutline* const main = only_main(own);
    if (main == nullptr) return nullptr;
    // In any other folder, it may be one student's of a class that has a project file.
    static const std::regex usual("src|source|app|bin|exe|lib|public|R");
    const Path place = main->file.lexically_relative(folder.path).parent_path();
    if (!place.empty() && !std::regex_match(place.begin()->string(), usual)) return nullptr;
    return *std::ranges::find_if(files, [&](const Found* file) { return &file->outline == main; });
}

}  // namespace gavel
