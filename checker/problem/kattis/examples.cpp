// Reads submissions/: the programs, and what their folders, submissions.yaml and DOMjudge's comments expect of them.
#include <fmt/core.h>

#include <algorithm>

#include "checker/problem/kattis/package.h"
#include "checker/problem/verdict_folders.h"

namespace gavel::kattis {
namespace {

// RTE stands for all that as_kattis_verdict() files under it.
Verdicts verdicts_named(std::string_view names) {
    Verdicts verdicts;
    for (const std::string& name : split_words(names)) verdicts.insert(parse_verdict(name).value());
    if (verdicts.contains(Verdict::RTE)) verdicts.insert({Verdict::MLE, Verdict::OLE});
    return verdicts;
}

Verdicts verdicts_in(const Yaml& value) {
    const Words names = value.choices({"AC", "WA", "TLE", "RTE", "MLE", "OLE"});
    if (names.empty()) value.fail("the list is empty");
    return verdicts_named(join(names, " "));
}

std::optional<Expectation> folder_expectation(const Package& package, std::string_view folder) {
    const auto* const rule = std::ranges::find(verdict_folders, folder, &VerdictFolder::folder);
    if (rule == std::end(verdict_folders)) return std::nullopt;
    return Expectation{.permitted = verdicts_named(package.legacy ? rule->legacy_permitted : rule->permitted),
                       .required = verdicts_named(rule->required),
                       .partial = folder == "partially_accepted"};
}

// "@EXPECTED_RESULTS@: TIMELIMIT, WRONG-ANSWER" lists the verdicts that the submission as a whole may get.
std::optional<Expectation> commented_verdicts(const Package& package, const Path& program, const std::string& results) {
    static const std::map<std::string, std::string, std::less<>> names{
        {"correct", "AC"},        {"accepted", "AC"},      {"wrong-answer", "WA"},
        {"no-output", "WA"},      {"timelimit", "TLE"},    {"run-error", "RTE"},
        {"compiler-error", "CE"}, {"output-limit", "OLE"}, {"time-limit-exceeded", "TLE"},
        {"run-time-error", "RTE"}};
    constexpr std::string_view mark = "@EXPECTED_RESULTS@:";
    if (results.empty()) return std::nullopt;
    const std::string line = replace_all(results, "_", "-");
    Words found;
    for (const std::string_view word : split(line, ',')) {
        const auto name = names.find(trim(word));
        if (name == names.end()) {
            package.remark(fmt::format("{}: {} {} is not a verdict", program.string(), mark, in_quotes(trim(word))));
            return std::nullopt;
        }
        found.push_back(name->second);
    }
    const Verdicts verdicts = verdicts_named(join(found, " "));
    return verdicts.contains(Verdict::AC) ? Expectation{.permitted = verdicts} : Expectation{.required = verdicts};
}

std::optional<ScoreRange> commented_score(const Package& package, const Path& program, const std::string& text) {
    if (text.empty()) return std::nullopt;
    try {
        if (!package.problem.rules.scored) throw InputError("only a scoring problem can expect a score");
        const double score = parse_number(text);
        return ScoreRange{score, score};
    } catch (const InputError& error) {
        package.remark(fmt::format("{}: @EXPECTED_SCORE@: {}", program.string(), error.what()));
        return std::nullopt;
    }
}

// In the order of their numbers.
Words secret_groups(const Problem& problem) {
    Words groups;
    for (const Test& test : problem.tests) {
        const std::size_t end = test.name.find('/', test.name.find('/') + 1);
        if (!test.name.starts_with("secret/") || end == std::string::npos) continue;
        if (groups.empty() || !test.name.starts_with(groups.back() + '/')) groups.push_back(test.name.substr(0, end));
    }
    std::ranges::sort(groups, natural_less);
    return groups;
}

// "@EXPECTED_GRADES@ AC WA TLE" gives the verdict of each secret group. Any text may follow the last of them.
void add_commented_grades(const Package& package, Example& example, const std::string& text) {
    if (text.empty()) return;
    const std::string place = fmt::format("submissions/{}: @EXPECTED_GRADES@", example.name);
    Words grades;
    for (const std::string& word : words_of(text.substr(text.starts_with(':') ? 1 : 0))) {
        const Words names{"AC", "WA", "TLE", "RTE", "MLE"};
        const auto name = std::ranges::find(names, word, lower_case);
        if (name == names.end()) break;
        grades.push_back(*name);
    }
    const Words groups = secret_groups(package.problem);
    if (grades.size() != groups.size()) {
        package.remark(fmt::format("{} gives {} for {}", place, plural(grades.size(), "verdict"),
                                   plural(groups.size(), "secret group")));
    }
    for (std::size_t at = 0; at < std::min(grades.size(), groups.size()); ++at) {
        Expectation expectation{.tests = groups[at], .of_group = true};
        (grades[at] == "AC" ? expectation.permitted : expectation.required) = verdicts_named(grades[at]);
        if (!example.is_solution()) {
            example.expectations.push_back(std::move(expectation));
        } else if (grades[at] != "AC") {
            return package.remark(place + " is ignored, as a solution must pass every group");
        }
    }
}

ScoreRange score_range_in(const Yaml& value) {
    if (!value.is_list()) return {value.number(), value.number()};
    if (value.items().size() != 2) value.fail("expected one number, or two such as [20, 40]");
    const ScoreRange range{value.items()[0].number(), value.items()[1].number()};
    if (range.least > range.most) value.fail("the first number is above the second");
    return range;
}

void set_time_bounds(const Package& package, Expectation& expectation) {
    const Verdicts& permitted = expectation.permitted;
    expectation.lower_bound =
        package.legacy ? permitted == Verdicts{Verdict::AC} : !permitted.empty() && !permitted.contains(Verdict::TLE);
    expectation.upper_bound = expectation.required == Verdicts{Verdict::TLE};
}

// `use_for_time_limit` speaks for the pattern that it stands under, and not for others that match the same submission.
void read_time_limit_use(const Yaml& value, Example& example, std::size_t index) {
    if (!value) return;
    const bool lower = value.text() == "lower";
    const bool upper = value.text() == "upper";
    if (!lower && !upper && value.boolean()) return;
    Expectation& own = example.expectations[index];
    own.lower_bound = own.upper_bound = false;
    if (!lower && !upper) return;
    Expectation bound{.tests = own.tests, .lower_bound = lower, .upper_bound = upper};
    if (lower) bound.permitted = verdicts_named("AC WA RTE");
    if (upper) bound.required = verdicts_named("TLE");
    example.expectations.push_back(std::move(bound));
}

void read_expectation(const Package& package, const Yaml& rule, Example& example, std::size_t index) {
    Expectation& expectation = example.expectations[index];
    if (const Yaml& value = rule["permitted"]) expectation.permitted = verdicts_in(value);
    if (const Yaml& value = rule["required"]) expectation.required = verdicts_in(value);
    if (const Yaml& value = rule["message"]) expectation.message = value.text();
    if (const Yaml& value = rule["score"]) {
        if (!package.problem.rules.scored) value.fail("only a scoring problem can expect a score");
        expectation.score = score_range_in(value);
    }
    set_time_bounds(package, expectation);
    read_time_limit_use(rule["use_for_time_limit"], example, index);
}

const Words& rule_keys() {
    static const Words keys{"permitted", "required",   "score",   "message",       "use_for_time_limit",
                            "language",  "entrypoint", "authors", "model_solution"};
    return keys;
}

// Any other key names some of the tests.
bool narrows(const Yaml& entry) {
    return entry.is_map() && !has_word(rule_keys(), entry.key());
}

bool key_matches(const Yaml& rule, std::string_view path) {
    return in_context(rule.place(), [&] { return matches_glob(rule.key(), path); });
}

void apply_rule(const Package& package, const Yaml& rule, Example& example, bool replaces_default) {
    if (const Yaml& value = rule["language"]) example.source.language = value.text();
    if (const Yaml& value = rule["entrypoint"]) example.source.entry = value.text();
    if (!replaces_default) example.expectations.emplace_back();
    read_expectation(package, rule, example, replaces_default ? 0 : example.expectations.size() - 1);
    for (const Yaml& entry : rule.entries()) {
        if (!narrows(entry)) continue;
        example.expectations.push_back({.tests = entry.key()});
        read_expectation(package, entry, example, example.expectations.size() - 1);
    }
}

void check_rule(const Package& package, const Yaml& rule) {
    const Problem& problem = package.problem;
    Words known = rule_keys();
    for (const Yaml& entry : rule.entries()) {
        if (!narrows(entry)) continue;
        known.push_back(entry.key());
        entry.warn_of_unknown_keys({"permitted", "required", "score", "message", "use_for_time_limit"}, package.warn);
        if (std::ranges::none_of(problem.tests, [&](const Test& test) { return key_matches(entry, test.name); })) {
            package.remark(entry.place() + ": matches no test");
        }
    }
    rule.warn_of_unknown_keys(known, package.warn);
    if (std::ranges::none_of(problem.examples, [&](const Example& one) { return key_matches(rule, one.name); }) &&
        !folder_expectation(package, rule.key())) {
        package.remark(rule.place() + ": matches no submission");
    }
}

Example read_example(Package& package, const Path& program, const Yaml& rules) {
    const std::string folder = program.parent_path().filename();
    Example example{folder + "/" + program.filename().string(), package.problem.submission_template};
    example.source.path = program;
    const std::optional<Expectation> by_folder = folder_expectation(package, folder);
    const Annotations annotations = read_annotations(package, program);
    if (const auto first = by_folder ? by_folder : commented_verdicts(package, program, annotations.results)) {
        set_time_bounds(package, example.expectations.emplace_back(*first));
    }
    if (const auto score = commented_score(package, program, annotations.score)) {
        example.expectations.push_back({.score = score});
    }
    for (const Yaml& rule : rules.entries()) {
        if (key_matches(rule, example.name)) apply_rule(package, rule, example, by_folder && rule.key() == folder);
    }
    add_commented_grades(package, example, annotations.grades);
    if (example.expectations.empty()) {
        Words folders;
        for (const VerdictFolder& rule : verdict_folders) folders.emplace_back(rule.folder);
        package.remark(fmt::format("submissions/{}: nothing says what verdict it should get{}", example.name,
                                   suggestion(folder, folders)));
    }
    return example;
}

}  // namespace

void read_examples(Package& package) {
    const Path file = package / "submissions/submissions.yaml";
    const Yaml rules = is_present(file) ? Yaml::load(file) : Yaml();
    std::vector<Example>& examples = package.problem.examples;
    for (const Path& folder : package.programs_in(package / "submissions")) {
        if (!is_folder(folder))
            package.remark(folder.string() + ": is left out; move it to a folder such as accepted/");
        for (const Path& program : package.programs_in(folder))
            examples.push_back(read_example(package, program, rules));
    }
    for (const Yaml& rule : rules.entries()) check_rule(package, rule);
    if (std::ranges::none_of(examples, &Example::is_solution)) {
        package.remark("there is no solution in submissions/accepted/");
    }
}

}  // namespace gavel::kattis
