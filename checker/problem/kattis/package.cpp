#include "checker/problem/kattis/package.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/formats.h"
#include "checker/problem/kattis/metadata.h"

namespace gavel::kattis {
namespace {

void read_config(Package& package) {
    if (is_present(package / "problem.yml") && !is_present(package / "problem.yaml")) {
        throw InputError((package / "problem.yml").string() + ": must be named problem.yaml");
    }
    if (has_entry(package / "problem.yaml")) {
        package.config = Yaml::load(package / "problem.yaml");
        if (!package.config) package.warn((package / "problem.yaml").string() + ": is empty, so every default is used");
    } else {
        package.remark("problem.yaml is missing");
    }
    Words known{
        "problem_format_version", "type",    "limits", "languages", "allow_file_writing", "constants", "validation",
        "validator_flags",        "grading", "scoring"};
    known.insert(known.end(), metadata_keys().begin(), metadata_keys().end());
    package.config.warn_of_unknown_keys(known, package.warn);
    const Yaml& stated = package.config["problem_format_version"];
    const std::string version =
        stated ? stated.choice({"legacy", "legacy-icpc", "2023-07-draft", "2023-07", "2025-09-draft", "2025-09"})
               : "legacy";
    package.legacy = version.starts_with("legacy");
    package.problem.metadata.format += ' ' + version;
    package.problem.format.has_test_yaml = !package.legacy;
}

// The words of `type` and of the legacy `validation`.
Words read_kinds(const Yaml& config) {
    Words kinds = config["type"].choices({"pass-fail", "scoring", "interactive", "multi-pass", "submit-answer"});
    if (has_word(kinds, "submit-answer")) config["type"].fail("submit-answer problems are not supported");
    if (has_word(kinds, "pass-fail") && has_word(kinds, "scoring")) {
        config["type"].fail("a problem is pass-fail or scoring, not both");
    }
    const Words legacy = config["validation"].choices({"default", "custom", "interactive", "score", "multi-pass"});
    kinds.insert(kinds.end(), legacy.begin(), legacy.end());
    return kinds;
}

void read_constants(Package& package) {
    auto& constants = package.problem.submission_template.constants;
    for (const Yaml& constant : package.config["constants"].entries()) {
        const std::string& value = constant.is_map() ? constant.required("value").text() : constant.text();
        constants[constant.key()] = constants[constant.key() + ".value"] = value;
        if (!constant.is_map()) continue;
        for (const Yaml& variant : constant.entries()) constants[constant.key() + "." + variant.key()] = variant.text();
    }
}

Tool tool_at(const Package& package, const Path& path) {
    return {own_program(package.problem, path), package.problem.settings.protocol};
}

std::vector<Path> find_checkers(Package& package) {
    const Path folder = package / "output_validator";
    const std::vector<Path> inside = package.programs_in(folder);
    if (inside.empty()) return package.programs_in(package / "output_validators");
    return {inside.size() == 1 && is_folder(inside.front()) ? inside.front() : folder};
}

// With testlib, an interactor may have a checker beside it, which judges what the interactor writes.
bool read_testlib_pair(Package& package, const std::vector<Path>& found) {
    std::vector<Path> both = found.size() == 1 ? package.programs_in(found.front()) : found;
    const auto is_named = [](const Path& path, std::string_view start) {
        return lower_case(path.filename().native()).starts_with(start);
    };
    if (both.size() == 2 && is_named(both[1], "check")) std::swap(both[0], both[1]);
    if (both.size() != 2 || !is_named(both[0], "check") || !is_named(both[1], "interact")) return false;
    package.problem.rules.checkers = {tool_at(package, both[0])};
    package.problem.rules.interactor = tool_at(package, both[1]);
    return true;
}

void read_checkers(Package& package, const Words& kinds) {
    Problem& problem = package.problem;
    const bool interactive = has_word(kinds, "interactive");
    const bool multi_pass = has_word(kinds, "multi-pass");
    package.checker_scores = has_word(kinds, "score");
    const bool declared = has_word(kinds, "custom") || interactive || multi_pass || package.checker_scores;
    const std::vector<Path> found = find_checkers(package);
    if (declared && found.empty()) {
        package.config[package.config["validation"] ? "validation" : "type"].fail(
            fmt::format("this needs a program in output_validator{}/, and there is none", package.legacy ? "s" : ""));
    }
    if (found.empty()) return;
    if (!declared && (has_word(kinds, "default") || (package.legacy && !is_folder(package / "output_validator")))) {
        package.warn(found.front().string() + ": is not used, as problem.yaml does not say \"validation: custom\"");
        return;
    }
    if (problem.settings.protocol == Protocol::testlib) {
        if (multi_pass) {
            throw InputError((package / "gavel.yaml").string() +
                             ": protocol: testlib's has no way to ask for another pass, and the problem is multi-pass");
        }
        if (interactive && read_testlib_pair(package, found)) return;
    }
    if ((interactive || multi_pass) && found.size() > 1) {
        throw InputError(found.front().parent_path().string() +
                         ": more than one validator is not supported in an interactive or multi-pass problem");
    }
    if (multi_pass) {
        const Yaml& passes = package.config["limits"]["validation_passes"];
        problem.rules.passes = passes ? static_cast<unsigned>(passes.count(2, 1000)) : 2;
    }
    if (interactive) {
        problem.rules.interactor = tool_at(package, found.front());
    } else {
        for (const Path& path : found) problem.rules.checkers.push_back(tool_at(package, path));
    }
}

void read_validators(Package& package) {
    for (const char* const folder : {"input_validators", "input_format_validators"}) {
        for (const Path& path : package.programs_in(package / folder)) {
            package.problem.validators.push_back(tool_at(package, path));
        }
    }
    if (package.problem.validators.empty() && !is_present(package / "input.spec")) {
        package.remark("there is no program in input_validators/");
    }
    if (!package.programs_in(package / "static_validator").empty()) {
        throw InputError((package / "static_validator").string() + ": static validators are not supported");
    }
}

void read_submission_rules(Package& package) {
    Problem& problem = package.problem;
    if (is_folder(package / "include")) problem.submission_template.include_root = package / "include";
    problem.rules.allowed_languages = package.config["languages"].words();
    if (has_word(problem.rules.allowed_languages, "all")) problem.rules.allowed_languages.clear();
    if (const Yaml& writing = package.config["allow_file_writing"]) writing.boolean();
    for (const char* const key : {"grading", "scoring"}) {
        if (const Yaml& goal = package.config[key]["objective"]) {
            problem.lower_score_is_better = goal.choice({"max", "min"}) == "min";
        }
    }
}

// `link` is relative to the package.
bool is_read(const Path& root, const Path& link, Reads reads) {
    static const Words for_judging{"problem.yaml",     "gavel.yaml",        "domjudge-problem.ini",
                                   "output_validator", "output_validators", "include",
                                   "graders",          "static_validator"};
    static const Words other_programs{"input_validators", "input_format_validators", "submissions"};
    static const Words test_files{"", ".in", ".ans", ".out", ".yaml", ".files"};
    const std::string top = *link.begin();
    if (reads == Reads::everything || has_word(for_judging, top)) return true;
    if (link == "submissions" || link == "submissions/submissions.yaml") return true;
    if (top != "data") return reads == Reads::programs && has_word(other_programs, top);
    return has_word(test_files, link.extension().native()) || contains(link.native(), ".files/") ||
           is_folder(root / link);
}

void report_links(Package& package) {
    const Tree& tree = package.tree;
    std::ranges::copy(tree.outside(), std::back_inserter(package.problem.secrets));
    if (tree.left_out().empty()) return;
    const std::size_t others = tree.left_out().size() - 1;
    package.warn(tree.left_out().begin()->second +
                 (others > 0 ? fmt::format(" (and {} not followed)", plural(others, "more link")) : ""));
}

}  // namespace

std::vector<Path> Package::programs_in(const Path& folder) {
    static const Words not_programs{".h",   ".hpp",   ".hh",  ".md", ".txt",     ".yaml",
                                    ".pdf", ".class", ".pyc", ".o",  ".template"};
    std::vector<Path> programs;
    if (!is_folder(folder)) return programs;
    for (const Tree::Entry& entry : tree.list(folder)) {
        Path path = folder / entry.name;
        const bool usable = entry.is_folder ? !tree.list(path).empty()
                                            : !has_word(not_programs, path.extension().native()) &&
                                                  entry.name != "README" && !entry.name.starts_with('#');
        if (usable) programs.push_back(std::move(path));
    }
    std::ranges::sort(programs);
    return programs;
}

}  // namespace gavel::kattis

namespace gavel {

void load_kattis(Problem& problem, const Warn& warn, const LoadOptions& options) {
    const auto is_unread = [&](const Path& link) {
        return !kattis::is_read(problem.root, link.lexically_relative(problem.root), options.reads);
    };
    kattis::Package package{problem, warn, options, Tree(problem.root, Tree::Links::stay_inside, is_unread)};
    package.tree.check_links(problem.root, "data");
    kattis::read_config(package);
    problem.settings = load_settings(problem.root, problem.rules, warn);
    const Words kinds = kattis::read_kinds(package.config);
    problem.rules.scored = kattis::has_word(kinds, "scoring");
    package.checker_flags = package.config["validator_flags"].words();
    problem.submission_template.package = problem.root;
    kattis::read_constants(package);
    kattis::read_checkers(package, kinds);
    kattis::read_validators(package);
    kattis::read_submission_rules(package);
    kattis::read_metadata(package);
    kattis::read_limits(package);
    kattis::read_groups(package, kattis::read_tests(package));
    kattis::read_examples(package);
    kattis::report_links(package);
}

}  // namespace gavel
