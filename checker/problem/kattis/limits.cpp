#include <fmt/core.h>

#include "checker/problem/kattis/package.h"
#include "checker/support/encoding.h"

namespace gavel::kattis {
namespace {

double factor_in(const Yaml& value, double fallback) {
    if (!value) return fallback;
    const double factor = value.number();
    if (factor < 1 || factor > 1000) value.fail(in_quotes(value.text()) + " is not from 1 to 1000");
    return factor;
}

void read_time_rule(Package& package, const Yaml& limits) {
    TimeRule& rule = package.problem.time_rule;
    const Yaml& multipliers = limits["time_multipliers"];
    multipliers.warn_of_unknown_keys({"ac_to_time_limit", "time_limit_to_tle"}, package.warn);
    rule.infer = true;
    rule.headroom = factor_in(limits["time_multiplier"], package.legacy ? 5 : 2);
    rule.headroom = factor_in(multipliers["ac_to_time_limit"], rule.headroom);
    rule.overrun = factor_in(limits["time_safety_margin"], package.legacy ? 2 : 1.5);
    rule.overrun = factor_in(multipliers["time_limit_to_tle"], rule.overrun);
    if (const Yaml& step = limits["time_resolution"]) rule.step = step.duration();
}

// The first file to state a limit wins.
void state_time_limit(Package& package, Duration limit, const std::string& place) {
    Problem& problem = package.problem;
    if (!problem.time_limit_stated) {
        problem.rules.limits.cpu = limit;
        problem.time_limit_stated = true;
    } else if (limit != problem.rules.limits.cpu) {
        package.warn(fmt::format("{}: the time limit of {} conflicts with that of {}, which is used", place,
                                 format_duration(limit), format_duration(problem.rules.limits.cpu)));
    }
}

// Hidden files escape the check of the package's links.
std::string read_small_file(Package& package, const Path& file) {
    package.tree.check_hidden_link(file);
    return replace_all(clean_text(read_file(file, kibibytes(64))), "\xC2\xA0", " ");
}

void read_timelimit_file(Package& package) {
    const Path file = package / ".timelimit";
    if (!is_present(file)) return;
    const std::string text = read_small_file(package, file);
    state_time_limit(package, in_context(file.string(), [&] { return parse_duration(trim(text)); }), file);
}

void read_domjudge_key(Package& package, const std::string& key, std::string_view value, const std::string& place) {
    static const Words known{"name",        "timelimit",       "allow_submit", "allow_judge",
                             "special_run", "special_compare", "points",       "color",
                             "externalid",  "short-name",      "probid",       "special_compare_args"};
    Problem& problem = package.problem;
    if (key == "timelimit") {
        state_time_limit(package, in_context(place, [&] { return parse_duration(value); }), place);
    } else if (key == "name" && problem.metadata.title.empty()) {
        problem.metadata.title = value;
    } else if (key == "special_compare_args" && package.checker_flags.empty()) {
        package.checker_flags = in_context(place, [&] { return split_words(value); });
    } else if (key == "special_run" || key == "special_compare") {
        if (!value.empty() && !problem.rules.has_own_judge()) {
            throw InputError(place + ": a program that is kept on a DOMjudge server is not supported; put it in " +
                             "output_validators/");
        }
    } else if (!has_word(known, key)) {
        package.warn(place + ": unknown key" + suggestion(key, known));
    }
}

void read_domjudge_file(Package& package) {
    const Path file = package / "domjudge-problem.ini";
    if (!is_present(file)) return;
    const std::string text = read_small_file(package, file);
    std::set<std::string> keys;
    int number = 0;
    for (const std::string_view raw : split(text, '\n')) {
        const std::string place = fmt::format("{}:{}", file.string(), ++number);
        const std::string_view line = trim(raw);
        if (line.empty() || contains(";#[", line.substr(0, 1))) continue;
        const std::size_t equals = line.find('=');
        if (equals == std::string_view::npos) throw InputError(place + ": expected \"key = value\"");
        const std::string key(trim(line.substr(0, equals)));
        if (!keys.insert(key).second) throw InputError(place + ": duplicate key " + in_quotes(key));
        std::string_view value = trim(line.substr(equals + 1));
        const bool quoted = value.starts_with('"') || value.starts_with('\'');
        value = quoted ? value.substr(1, value.find(value.front(), 1) - 1) : trim(value.substr(0, value.find(';')));
        read_domjudge_key(package, key, value, place + ": " + printable_line(key));
    }
}

}  // namespace

void read_limits(Package& package) {
    Problem& problem = package.problem;
    const Yaml& limits = package.config["limits"];
    limits.warn_of_unknown_keys(
        {"time_limit", "time_resolution", "time_multipliers", "time_multiplier", "time_safety_margin", "memory",
         "output", "code", "compilation_time", "compilation_memory", "validation_time", "validation_memory",
         "validation_output", "validation_passes"},
        package.warn);
    problem.rules.limits.memory = mebibytes(2048);
    problem.rules.compile_limits.cpu = std::chrono::seconds(60);
    problem.memory_limit_stated = static_cast<bool>(limits["memory"]);
    if (const Yaml& value = limits["memory"]) problem.rules.limits.memory = value.size();
    problem.rules.output_limit_final = static_cast<bool>(limits["output"]);
    if (const Yaml& value = limits["output"]) problem.rules.limits.output = value.size();
    if (const Yaml& value = limits["code"]) problem.rules.code_limit = kibibytes(value.count(1, 1U << 20U));
    if (const Yaml& value = limits["compilation_time"]) problem.rules.compile_limits.cpu = value.duration();
    if (const Yaml& value = limits["compilation_memory"]) problem.rules.compile_limits.memory = value.size();
    if (const Yaml& value = limits["validation_time"]) problem.rules.checker_limits.cpu = value.duration();
    if (const Yaml& value = limits["validation_memory"]) problem.rules.checker_limits.memory = value.size();
    if (const Yaml& value = limits["validation_output"]) problem.rules.checker_limits.output = value.size();

    read_time_rule(package, limits);
    if (const Yaml& value = limits["time_limit"]) {
        state_time_limit(package, value.duration(), value.place());
        if (!package.legacy && problem.rules.limits.cpu % problem.time_rule.step != Duration::zero()) {
            package.remark(fmt::format("{}: is not a multiple of time_resolution, which is {}", value.place(),
                                       format_duration(problem.time_rule.step)));
        }
    }
    read_timelimit_file(package);
    read_domjudge_file(package);
}

}  // namespace gavel::kattis
