#include "testgen/tools/validators.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>

#include "checker/support/blob_text.h"
#include "checker/support/hash.h"
#include "testgen/spec/reader.h"
#include "testgen/tools/spec_source.h"
#include "testgen/tools/validator_bounds.h"

namespace gavel {

constexpr const char* bounds_file = "bounds.log";
constexpr std::string_view testlib_bounds_flag = "--testOverviewLogFileName";
constexpr std::string_view bapctools_bounds_flag = "--constraints_file";

Words spec_groups_of(const Test& test, const std::string& its_group, Words groups) {
    const Path folders = Path(test.name).parent_path();
    std::erase_if(groups, [&](const std::string& group) {
        return group != its_group && std::count(folders.begin(), folders.end(), group) == 0;
    });
    return groups;
}

InputValidators::InputValidators(Engine& engine, const Problem& problem, Store* store)
    : engine_(engine), limits_(problem.rules.checker_limits), store_(store), function_(problem.rules.function) {
    // Where groups differ, the last usually has the widest bounds.
    if (!problem.tests.empty()) usual_options_ = problem.tests.back().options;
    if (problem.settings.protocol == Protocol::testlib) usual_options_ = problem.new_test_options;
    for (const Tool& tool : problem.validators) add_or_skip(tool);
    for (const Group& group : problem.groups) group_names_.push_back(group.name);
    if (problem.spec) add(*problem.spec);
}

void InputValidators::add(const Source& validator, std::optional<Protocol> protocol) {
    if (const auto script = script_of(validator)) return add(*script);
    Validator built{validator.path.filename(), engine_.build_tool(validator, "input validator"), protocol};
    // This is BAPCtools' own rule for which validators take its flag.
    const auto names = [&](std::string_view word) {
        return std::ranges::any_of(read_source(validator, engine_.languages).files,
                                   [&](const NamedFile& file) { return contains(file.content, word); });
    };
    if (protocol == Protocol::testlib) {
        built.bounds_flag = testlib_bounds_flag;
    } else if (names("constraints_file")) {
        built.bounds_flag = bapctools_bounds_flag;
        // An old copy of validation.h is silent without the first. It then compares a type of std::experimental by an
        // operator in std, which GCC 12 finds only if the type's namespace is an inline one.
        if (names("ifdef use_source_location")) {
            Words& flags = built.for_bounds.emplace(validator).flags;
            flags.insert(flags.end(), {"-Duse_source_location", "-Dexperimental=__cxx11"});
        }
    }
    programs_.push_back(std::move(built));
}

void InputValidators::add(const SpecText& text) {
    if (std::ranges::count(texts_, text.text) > 0 && is_script(text)) return;
    texts_.push_back(text.text);
    if (is_script(text)) return scripts_.push_back(ctd::parse_script(text.text, text.file));
    calls_ = calls_for(text, function_);
    const std::string& source = calls_ ? calls_->text().text : text.text;
    const spec::Spec& whole = specs_[""] = spec::parse_spec(source, text.file);
    for (const std::string& group : whole.groups) specs_[group] = spec::parse_spec(source, text.file, {group});
}

void InputValidators::add_or_skip(const Tool& tool) {
    if (const auto script = script_of(tool.source)) return add(*script);  // a fault in it is an error
    const std::string name = tool.source.path.filename();
    if (name.ends_with(".viva")) return skipped_.push_back(name + ": VIVA scripts are not supported");
    try {
        add(tool.source, tool.protocol);
    } catch (const MissingToolchain& error) {
        skipped_.push_back(name + ": " + error.what());
    } catch (const InputError& error) {
        skipped_.push_back(name + ": " + error.what());
    }
}

Words InputValidators::groups_of(const Test& test) const {
    return specs_.empty() ? Words{} : spec_groups_of(test, group_names_.at(test.group), specs_.at("").groups);
}

std::optional<std::string> InputValidators::reject_by_texts(const Blob& input, const Test* test) const {
    if (texts_.empty()) return std::nullopt;
    if (input.size() > spec::largest_input)
        throw JudgeError("a spec or a Checktestdata script reads inputs of up to " + format_size(spec::largest_input));
    Words groups = test != nullptr ? groups_of(*test) : Words{};
    if (groups.empty() && !specs_.empty()) groups.emplace_back();
    const BlobText text(input);
    for (const std::string& group : groups) {
        if (calls_) {
            if (auto fault = calls_->fault(specs_.at(group), text.view())) return fault;
        } else if (const auto fault = spec::read_input(specs_.at(group), text.view())) {
            return fault->describe();
        }
    }
    for (const auto& script : scripts_) {
        if (auto reason = ctd::check_input(*script, text.view())) return reason;
    }
    return std::nullopt;
}

Words InputValidators::Validator::arguments(const TestOptions* options) const {
    Words all;
    if (options == nullptr) return all;
    for (const auto& [whose, words] : options->validator_arguments) {
        if (whose.empty() || name == whose || name.stem() == whose) all = words;
    }
    all.insert(all.end(), options->submission_arguments.begin(), options->submission_arguments.end());
    return all;
}

bool InputValidators::Validator::accepts(const RunResult& run) const {
    return (run.exited_with(42) && protocol != Protocol::testlib) ||
           (run.exited_with(0) && protocol != Protocol::kattis);
}

RunResult InputValidators::run(const Validator& validator, const Blob& input, const TestOptions* options,
                               bool for_bounds) const {
    RunRequest request = request_for(validator.program, limits_, validator.arguments(options));
    request.input = input;
    if (options != nullptr && !options->files.empty()) request.files = pack_folder(options->files, request.files);
    if (for_bounds)
        request.argv.insert(request.argv.end(),
                            {std::string(validator.bounds_flag), std::string("{work}/") + bounds_file});
    request.keep_files = for_bounds;
    RunResult result = engine_.sandbox.run(request);
    // A signal is a rejection, as many validators are a list of assertions.
    if (result.ending == Ending::exited || result.ending == Ending::signalled) return result;
    throw JudgeError(
        fmt::format("the input validator {} {}", validator.name.string(), describe_with_errors(result, limits_)));
}

std::string InputValidators::complaint(const Validator& validator, const RunResult& run) const {
    const std::string name = validator.name.string();
    if (run.exited_with(0)) {
        return name +
               " exited with status 0, but in this format 42 means valid; for a testlib validator, write "
               "\"protocol: testlib\" in gavel.yaml";
    }
    if (run.exited_with(42)) return name + " exited with status 42, but in testlib's protocol 0 means valid";
    const std::string said = trim(run.errors).empty() ? run.output.tail(Bytes{400}) : run.errors;
    const std::string_view lines = trim(said);
    const std::string_view last_line = lines.substr(lines.rfind('\n') + 1).substr(0, 400);
    return last_line.empty() ? name + " " + describe(run, limits_) : fmt::format("{}: {}", name, last_line);
}

std::optional<std::string> InputValidators::reject(const Blob& input, const Test* test) const {
    if (auto reason = reject_by_texts(input, test)) return reason;
    for (const Validator& validator : programs_) {
        const RunResult result = run(validator, input, (test != nullptr ? test->options : usual_options_).get());
        if (!validator.accepts(result)) return complaint(validator, result);
    }
    return std::nullopt;
}

bool InputValidators::tells_bounds() const {
    return std::ranges::any_of(programs_, [](const Validator& each) { return !each.bounds_flag.empty(); });
}

std::string InputValidators::bounds_log(std::string_view flag, const Blob& input, const Test& test) const {
    if (std::ranges::count(programs_, flag, &Validator::bounds_flag) == 0) return "";
    const auto ask = [&] {
        std::string text;
        for (Validator validator : programs_) {
            if (validator.bounds_flag != flag) continue;
            try {
                if (validator.for_bounds)
                    validator.program = engine_.build_tool(*validator.for_bounds, "input validator");
            } catch (const JudgeError&) {
                continue;  // it still validates, and only tells no bounds
            }
            const RunResult result = run(validator, input, test.options.get(), true);
            if (const auto log = find_in_bundle(result.files, bounds_file); log && validator.accepts(result))
                text += log->head(mebibytes(1));
        }
        std::erase(text, '\0');
        return text;
    };
    if (store_ == nullptr) return ask();
    return store_->remember(store_key<std::string>("bounds log 2", std::string(flag), key(test), content_hash(input)),
                            ask);
}

std::string InputValidators::overview(const Blob& input, const Test& test) const {
    return bounds_log(testlib_bounds_flag, input, test);
}

std::vector<spec::Bound> InputValidators::bounds(const Blob& input, const Test& test) const {
    std::vector<spec::Bound> all = bounds_in_overview(overview(input, test));
    std::ranges::move(bounds_in_constraints(bounds_log(bapctools_bounds_flag, input, test)), std::back_inserter(all));
    return all;
}

std::string InputValidators::key(const Test& test) const {
    Hasher hasher;
    hasher.add(encode(texts_, groups_of(test), limits_));
    if (calls_) hasher.add(encode(function_->signature, function_->prelude));
    for (const Validator& each : programs_)
        hasher.add(encode(each.name.native(), each.program.key, each.protocol, each.arguments(test.options.get())));
    if (test.options && !test.options->files.empty()) hasher.add(pack_folder(test.options->files));
    return hasher.hex();
}

}  // namespace gavel
