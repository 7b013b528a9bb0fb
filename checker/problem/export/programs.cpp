// The checkers, validators and example submissions of an exported package, each with every header that it needs.
#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/export/draft.h"
#include "checker/problem/export/yaml_text.h"
#include "checker/problem/tree.h"

namespace gavel::exporting {
namespace {

constexpr std::string_view testlib_build = R"sh(#!/bin/sh
cd "$(dirname "$0")" && exec g++ -O2 -std=gnu++20 -I. -o testlib-program {}
)sh";

constexpr const char* testlib_checker_run = R"sh(#!/bin/sh
# Calls a testlib checker as a Kattis output validator.
cat > "$3/contestant-output"
"$(dirname "$0")/testlib-program" "$1" "$3/contestant-output" "$2" 2> "$3/judgemessage.txt"
status=$?
rm -f "$3/contestant-output"
case $status in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
*) exit 1 ;;
esac
)sh";

constexpr const char* testlib_validator_run = R"sh(#!/bin/sh
# Calls a testlib validator as a Kattis input validator.
"$(dirname "$0")/testlib-program" "$@" && exit 42
exit 43
)sh";

// Nothing for a language that we do not know, which is then copied as it is.
std::optional<SourceFiles> gather_source(const Draft& draft, Source source) {
    source.include_root.clear();
    try {
        return read_source(source, draft.languages);
    } catch (const InputError&) {
        if (!is_present(source.path)) throw;
        return std::nullopt;
    }
}

// A lone file goes to `file`, and anything more under `folder`.
void add_source(Draft& draft, const Source& source, const std::string& file, const std::string& folder) {
    const std::optional<SourceFiles> read = gather_source(draft, source);
    if (!read) return draft.add_with_constants(is_folder(source.path) ? folder : file, source.path);
    const bool lone = read->files.size() == 1 && !is_folder(source.path);
    for (const NamedFile& part : read->files) {
        const bool script = read->language == scripts_language && (part.name == "build" || part.name == "run");
        draft.add_text(lone ? file : folder + "/" + part.name, part.content, part.executable || script);
    }
}

// Returns false if it is not C++, as only then do we know how to build it anywhere.
bool add_testlib_program(Draft& draft, const Source& source, const std::string& folder, const char* run) {
    const std::optional<SourceFiles> read = gather_source(draft, source);
    if (!read || read->language != "cpp") return false;
    Words sources;
    for (const NamedFile& part : read->files) {
        draft.add_text(folder + "/" + part.name, part.content);
        if (!draft.languages.is_header(part.name)) sources.push_back(shell_quote("./" + part.name));
    }
    draft.add_text(folder + "/build", fmt::format(testlib_build, join(sources, " ")), true);
    draft.add_text(folder + "/run", run, true);
    return true;
}

void add_checkers(Draft& draft) {
    std::vector<Tool> tools = draft.problem.checkers;
    if (const auto& interactor = draft.problem.interactor) {
        if (interactor->protocol == Protocol::testlib) draft.refuse("a testlib interactor");
        tools = {*interactor};
    }
    if (tools.size() > 1 && !draft.legacy) draft.refuse("more than one output validator");
    for (const Tool& tool : tools) {
        const Path& path = tool.source.path;
        const std::string folder =
            draft.legacy ? "output_validators/" + allowed_name(path.stem().native()) : "output_validator";
        if (tool.protocol == Protocol::kattis) {
            add_source(draft, tool.source, folder + "/" + allowed_name(path.filename().native()), folder);
        } else if (!add_testlib_program(draft, tool.source, folder, testlib_checker_run)) {
            draft.refuse("a testlib checker that is not in C++");
        } else if (only_checker_scores(draft.problem)) {
            draft.refuse("scores that come from a testlib checker");
        } else if (draft.problem.scored) {
            draft.leave_out("partial points from a testlib checker; if it gives any, that is a judge error");
        }
    }
}

void add_validators(Draft& draft) {
    for (const Tool& tool : draft.problem.validators) {
        const Path& path = tool.source.path;
        const std::string file = "input_validators/" + allowed_name(path.filename().native());
        const std::string folder = is_folder(path) ? file : "input_validators/" + allowed_name(path.stem().native());
        if (tool.protocol == Protocol::kattis) {
            add_source(draft, tool.source, file, folder);
        } else if (!add_testlib_program(draft, tool.source, folder, testlib_validator_run)) {
            draft.leave_out(path.filename().string() + ", a testlib validator that is not in C++");
        }
    }
}

// In the format's four words.
Words verdict_words(const Verdicts& verdicts) {
    std::set<std::string> words;
    for (const Verdict verdict : verdicts) {
        const bool crash = verdict == Verdict::MLE || verdict == Verdict::OLE;
        words.emplace(crash ? "RTE" : to_string(verdict));
    }
    return words.empty() ? Words{"AC", "RTE", "TLE", "WA"} : Words(words.begin(), words.end());
}

// Empty if no folder of the format says what is expected.
std::string folder_for(const Draft& draft, const Example& example) {
    if (example.is_solution()) return "accepted";
    if (example.expectations.empty() || !example.expectations.front().tests.empty()) return "";
    const Expectation& expectation = example.expectations.front();
    const Words required = verdict_words(expectation.required);
    if (expectation.permitted.contains(Verdict::CE)) return "";
    if (expectation.partial) return "partially_accepted";
    if (required == Words{"WA"}) return "wrong_answer";
    if (required == Words{"TLE"}) return "time_limit_exceeded";
    if (required == Words{"RTE"}) return "run_time_error";
    if (draft.legacy || expectation.required.contains(Verdict::CE) || expectation.required.contains(Verdict::JE))
        return "";
    return expectation.required.empty() ? "other" : "rejected";
}

void add_examples(Draft& draft) {
    const Path own_rules = draft.problem.root / "submissions/submissions.yaml";
    const bool keeps_rules = is_present(own_rules) && !draft.legacy;
    if (keeps_rules) draft.add_copy("submissions/submissions.yaml", own_rules);
    if (is_present(own_rules) && draft.legacy) draft.leave_out("submissions/submissions.yaml");
    std::map<std::string, std::string> rules;
    for (const Example& example : draft.problem.examples) {
        const std::string folder = folder_for(draft, example);
        if (folder.empty() && !keeps_rules) {
            draft.leave_out("the verdicts expected of " + example.name + ", and so that submission");
            continue;
        }
        const std::string name =
            keeps_rules ? example.name : folder + "/" + allowed_name(example.source.path.filename().native());
        if (draft.files.contains("submissions/" + name)) draft.refuse("two submissions named " + name);
        add_source(draft, example.source, "submissions/" + name, "submissions/" + name);
        if (keeps_rules || draft.legacy || folder == "accepted" || folder == "rejected") continue;
        // The legacy folders permit more verdicts than those of 2025-09.
        const Words permitted = verdict_words(example.expectations.front().permitted);
        if (folder == "other" || permitted.size() > 2) rules[folder == "other" ? name : folder] = yaml_list(permitted);
    }
    for (const auto& [key, permitted] : rules) {
        draft.files["submissions/submissions.yaml"].text +=
            fmt::format("{}:\n  permitted: {}\n", yaml_string(key), permitted);
    }
}

}  // namespace

void add_programs(Draft& draft) {
    add_checkers(draft);
    add_validators(draft);
    add_examples(draft);
}

}  // namespace gavel::exporting
