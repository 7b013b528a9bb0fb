#include "checker/problem/export/export.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "checker/problem/archive.h"
#include "checker/problem/export/draft.h"
#include "checker/problem/export/yaml_text.h"
#include "checker/problem/kattis/package.h"
#include "checker/problem/starter.h"
#include "checker/support/encoding.h"
#include "checker/support/hash.h"

namespace gavel::exporting {
namespace {

template <typename Visit>
void for_each_file(const Draft& draft, const std::string& name, const Path& origin, const Visit& visit) {
    if (!is_folder(origin)) return visit(name, origin);
    for (const Tree::Entry& entry : Tree(draft.problem.root, Tree::Links::lead_anywhere).list(origin)) {
        for_each_file(draft, name + "/" + entry.name, origin / entry.name, visit);
    }
}

std::string metadata_text(const Draft& draft) {
    const Metadata& metadata = draft.problem.metadata;
    const std::string uuid = uuid_from(Hasher().add(draft.problem.name).add(metadata.title).hex());
    std::string text = draft.legacy ? "" : "problem_format_version: 2025-09\n";
    const auto add = [&](std::string_view key, const std::string& value) {
        if (!value.empty()) text += fmt::format("{}: {}\n", key, yaml_string(value));
    };
    add("name", metadata.title);
    add("uuid", metadata.uuid.empty() ? uuid : metadata.uuid);
    add("source", metadata.source);
    add("license", metadata.license);
    add("rights_owner", metadata.rights_owner);
    if (draft.legacy) {
        add("author", join(metadata.authors, ", "));
        add("keywords", join(metadata.keywords, " "));
        return text;
    }
    if (!metadata.authors.empty()) text += fmt::format("credits:\n  authors: {}\n", yaml_list(metadata.authors));
    if (!metadata.keywords.empty()) text += fmt::format("keywords: {}\n", yaml_list(metadata.keywords));
    return text;
}

std::string kind_text(const Draft& draft) {
    const Problem& problem = draft.problem;
    Words kinds;
    if (problem.interactor) kinds.emplace_back("interactive");
    if (!draft.legacy) {
        if (problem.passes > 1) kinds.emplace_back("multi-pass");
        kinds.insert(kinds.begin(), problem.scored ? "scoring" : "pass-fail");
        return fmt::format("type: {}\n", kinds.size() == 1 ? kinds.front() : yaml_list(kinds));
    }
    if (problem.passes > 1) draft.refuse("a multi-pass problem");
    const auto needs_scores = [](const Group& group) { return group.checker_score == CheckerScore::required; };
    if (std::ranges::any_of(problem.groups, needs_scores)) kinds.emplace_back("score");
    kinds.insert(kinds.begin(), problem.interactor || !problem.checkers.empty() ? "custom" : "default");
    return fmt::format("{}validation: {}\n{}", problem.scored ? "type: scoring\n" : "", join(kinds, " "),
                       problem.lower_score_is_better ? "grading:\n  objective: min\n" : "");
}

std::uint64_t whole_mebibytes(Bytes size) {
    return (size + Bytes{mebibytes(1).count - 1}).mib();
}

std::string limits_text(const Draft& draft) {
    const Problem& problem = draft.problem;
    const TimeRule& rule = problem.time_rule;
    std::string text = "limits:\n";
    if (draft.legacy) {
        text += fmt::format("  time_multiplier: {}\n  time_safety_margin: {}\n", rule.headroom, rule.overrun);
    } else {
        const Duration step(std::gcd(rule.step.count(), problem.limits.cpu.count()));
        text +=
            fmt::format("  time_limit: {}\n  time_resolution: {}\n", in_seconds(problem.limits.cpu), in_seconds(step));
        text += fmt::format("  time_multipliers:\n    ac_to_time_limit: {}\n    time_limit_to_tle: {}\n", rule.headroom,
                            rule.overrun);
        if (problem.passes > 1) text += fmt::format("  validation_passes: {}\n", problem.passes);
    }
    // Other judges do not let the output limit grow with the answer.
    Bytes output = problem.limits.output;
    for (const Test& test : problem.tests) {
        if (!test.answer.empty() && !problem.output_limit_final)
            output = std::max(output, Blob::open(test.answer).size() * 2);
    }
    text +=
        fmt::format("  memory: {}\n  output: {}\n", whole_mebibytes(problem.limits.memory), whole_mebibytes(output));
    if (problem.code_limit) text += fmt::format("  code: {}\n", problem.code_limit->kib());
    const auto add_changed = [&](std::string_view prefix, const Limits& limits, const Limits& usual) {
        const auto seconds = std::chrono::ceil<std::chrono::seconds>(limits.cpu).count();
        if (limits.cpu != usual.cpu && seconds != 60) text += fmt::format("  {}_time: {}\n", prefix, seconds);
        if (limits.memory != usual.memory)
            text += fmt::format("  {}_memory: {}\n", prefix, whole_mebibytes(limits.memory));
        if (limits.output != usual.output)
            text += fmt::format("  {}_output: {}\n", prefix, whole_mebibytes(limits.output));
    };
    add_changed("compilation", problem.compile_limits, default_compile_limits);
    add_changed("validation", problem.checker_limits, tool_limits);
    return text;
}

std::string constants_text(const std::map<std::string, std::string>& constants) {
    std::string text;
    for (const auto& [name, value] : constants) {
        if (contains(name, ".")) continue;
        std::string variants;
        for (auto it = constants.lower_bound(name + "."); it != constants.end() && it->first.starts_with(name + ".");
             ++it) {
            variants +=
                fmt::format("    {}: {}\n", yaml_string(it->first.substr(name.size() + 1)), yaml_string(it->second));
        }
        const bool plain = std::ranges::count(variants, '\n') <= 1;
        text += fmt::format("  {}:{}", yaml_string(name), plain ? " " + yaml_string(value) + "\n" : "\n" + variants);
    }
    return text.empty() ? "" : "constants:\n" + text;
}

void add_config(Draft& draft) {
    const Problem& problem = draft.problem;
    std::string text = metadata_text(draft) + kind_text(draft) + draft.config + limits_text(draft);
    if (draft.legacy) {
        if (!problem.allowed_languages.empty()) draft.leave_out("the list of allowed languages");
        draft.add_text("domjudge-problem.ini", fmt::format("timelimit = {}\n", in_seconds(problem.limits.cpu)));
        draft.add_text(".timelimit", fmt::format("{}\n", in_seconds(problem.limits.cpu)));
    } else {
        if (!problem.allowed_languages.empty())
            text += fmt::format("languages: {}\n", yaml_list(problem.allowed_languages));
        text += constants_text(problem.submission_template.constants);
    }
    draft.add_text("problem.yaml", text);
}

void add_other_files(Draft& draft) {
    const Problem& problem = draft.problem;
    if (!problem.submission_template.include_root.empty()) {
        if (draft.legacy && is_folder(problem.submission_template.include_root / "default"))
            draft.refuse("include/default/");
        draft.add_with_constants("include", problem.submission_template.include_root);
    }
    Words names{"gavel.yaml",
                "attachments",
                "generators",
                "solution",
                "input_visualizer",
                "output_visualizer",
                problem.settings.solution};
    for (const PlanStep& step : problem.settings.plan) names.push_back(step.generator ? step.generator->program : "");
    for (const GeneratorCall& call : problem.settings.stress) names.push_back(call.program);
    for (const std::string& name : names) {
        if (!name.empty() && is_present(problem.root / name)) draft.add_copy(name, problem.root / name);
    }
    if (!problem.settings.allowances.empty()) {
        draft.warn("the allowances for languages stay in gavel.yaml, which other judges do not read");
    }
}

}  // namespace

void Draft::add_text(const std::string& name, std::string text, bool executable) {
    files[name] = {.text = std::move(text), .executable = executable};
}

void Draft::add_copy(const std::string& name, const Path& origin) {
    for_each_file(*this, name, origin, [&](const std::string& inner, const Path& file) {
        files.emplace(inner, File{.origin = file, .executable = is_executable_file(file)});
    });
}

void Draft::add_with_constants(const std::string& name, const Path& origin) {
    if (!legacy || problem.submission_template.constants.empty()) return add_copy(name, origin);
    for_each_file(*this, name, origin, [&](const std::string& inner, const Path& file) {
        std::string text = read_file(file, mebibytes(64));
        for (const auto& [constant, value] : problem.submission_template.constants) {
            if (text.find('\0') == std::string::npos)
                text = replace_all(std::move(text), fmt::format("{{{{{}}}}}", constant), value);
        }
        add_text(inner, std::move(text));
    });
}

void Draft::refuse(std::string_view feature) const {
    throw InputError(fmt::format("{}: cannot be exported: the {} format cannot express {}", problem.name,
                                 legacy ? "legacy" : "2025-09", feature));
}

void Draft::leave_out(std::string_view what) const {
    warn(fmt::format("left out, as the {} format cannot express it: {}", legacy ? "legacy" : "2025-09", what));
}

std::string settings_file(const Draft& draft, const std::string& folder) {
    return Path("data") / folder / (draft.legacy ? "testdata.yaml" : "test_group.yaml");
}

std::string allowed_name(std::string_view name) {
    std::string allowed(name.substr(0, 200));
    std::ranges::replace_if(allowed, std::not_fn(kattis::is_name_character), '_');
    return allowed.starts_with('-') || allowed.starts_with('.') ? "_" + allowed : allowed;
}

}  // namespace gavel::exporting

namespace gavel {

std::size_t export_problem(const Problem& problem, const Languages& languages, ExportFormat format, const Path& zip,
                           const Warn& warn) {
    exporting::Draft draft{problem, languages, format == ExportFormat::legacy, warn};
    if (!problem.input_file.empty() || !problem.output_file.empty()) draft.refuse("input and output in named files");
    if (problem.metadata.title.empty()) draft.problem.metadata.title = problem.name;
    exporting::arrange_tests(draft.problem);
    exporting::add_scoring(draft);
    exporting::add_tests(draft);
    exporting::add_programs(draft);
    exporting::add_config(draft);
    exporting::add_statement(draft);
    exporting::add_other_files(draft);

    ZipWriter writer(zip);
    for (const auto& [name, file] : draft.files) {
        const Blob content = file.origin.empty() ? Blob::of(file.text) : Blob::open(file.origin);
        writer.add(name, file.clean ? clean_text(content) : content, file.executable);
    }
    writer.commit();
    return draft.files.size();
}

}  // namespace gavel
