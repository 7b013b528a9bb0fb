#include <algorithm>
#include <regex>
#include <set>

#include "checker/problem/verdict_folders.h"
#include "checker/submissions/steps.h"

namespace gavel {
namespace {

bool is_build_script(const Found& file) {
    static const std::regex names(R"(noxfile\.py|myocamlbuild\.ml|gradlew|mvnw|Gemfile|Rakefile)");
    const auto uses = [&](const char* module) { return file.outline.mentions.contains(module); };
    return (file.name == "setup.py" && (uses("setuptools") || uses("distutils"))) ||
           (file.name == "Setup.hs" && uses("Distribution")) || std::regex_match(file.name, names) ||
           (file.kind == Found::Kind::source && file.path.stem().extension() == ".config");
}

bool has_child(const Found& folder, std::string_view name) {
    return std::ranges::count(folder.children, name, &Found::name) > 0;
}

bool is_typescript(const Found& file) {
    return file.kind == Found::Kind::source && file.name.ends_with(".ts") && !file.name.ends_with(".d.ts");
}

// The name of the source from which tsc would make a file of this name.
std::string typescript_source_of(const std::string& name) {
    for (const std::string_view ending : {".js", ".d.ts"}) {
        if (name.ends_with(ending)) return name.substr(0, name.size() - ending.size()) + ".ts";
    }
    return "";
}

void set_aside_output_of_tsc(Found& folder) {
    constexpr std::string_view reason = "the TypeScript compiler's output";
    std::set<std::string> beside;
    std::set<std::string> in_src;
    for (const Found& child : folder.children) {
        if (is_typescript(child)) beside.insert(child.name);
        if (child.name != "src") continue;
        for (const Found* file : files_under(child)) {
            if (is_typescript(*file)) in_src.insert(file->name);
        }
    }
    if (beside.empty() && in_src.empty()) return;
    const auto is_output = [&](const Found* file) {
        const std::string source = typescript_source_of(file->name);
        return beside.contains(source) || in_src.contains(source);
    };
    for (Found& child : folder.children) {
        const bool is_outlet = child.name == "dist" || child.name == "out" || child.name == "build";
        if (is_outlet ? has_child(folder, "tsconfig.json") || std::ranges::any_of(files_under(child), is_output)
                      : child.kind == Found::Kind::source && beside.contains(typescript_source_of(child.name))) {
            child.set_aside(Found::Kind::clutter, reason);
        }
    }
}

void make_headers(Found& found) {
    if (found.is_code()) {
        found.set_aside(Found::Kind::header, "a part of Composer's packages");
        found.outline.language = nullptr;
    }
    for (Found& child : found.children) make_headers(child);
}

// A program that loads vendor/autoload.php finds even its own classes through it. But nothing starts there.
void settle_composers_folder(Found& vendor, const Found& folder) {
    constexpr std::size_t most_files = 500;
    const bool is_loaded = std::ranges::any_of(files_under(folder), [&](const Found* file) {
        return file->outline.mentions.contains("autoload") && !is_inside(file->path, vendor.path);
    });
    if (is_loaded && files_under(vendor).size() <= most_files) return make_headers(vendor);
    vendor.set_aside(Found::Kind::clutter, "Composer's packages");
}

void search_for_tool_files(Found& folder) {
    // A package may well have one solution in both languages.
    if (!is_verdict_folder(folder.name)) set_aside_output_of_tsc(folder);
    for (Found& child : folder.children) {
        if (child.is_code() && is_build_script(child)) {
            child.set_aside(Found::Kind::clutter, "a build tool's script");
        } else if (child.is_code() && child.name.ends_with("AssemblyInfo.cs")) {
            child.set_aside(Found::Kind::clutter, "an IDE's file");
        } else if (child.name == "vendor" && (has_child(folder, "composer.json") || has_child(child, "autoload.php"))) {
            settle_composers_folder(child, folder);
        } else {
            search_for_tool_files(child);
        }
    }
}

}  // namespace

void set_aside_tool_files(Found& operands) {
    for (Found& operand : operands.children) search_for_tool_files(operand);
}

}  // namespace gavel
