#include "testgen/tools/validators.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/cache/memo.h"
#include "checker/grade/key.h"
#include "checker/support/blob_text.h"
#include "checker/support/hash.h"
#include "testgen/checktestdata/checktestdata.h"
#include "testgen/spec/reader.h"
#include "testgen/tools/spec_source.h"

namespace gavel {

class InputValidators::State {
public:
    struct Validator {
        Path name;
        Program program;
        std::optional<Protocol> protocol;  // none for one that may use either
    };

    Engine& engine;
    Limits limits = tool_limits;
    Memo* memo = nullptr;
    std::shared_ptr<const TestOptions> usual_options;
    std::vector<Validator> validators;
    Words skipped;
    std::map<std::string, spec::Spec> specs;  // by group; the empty name is for any other test
    Words group_names;                        // of the problem

    Words texts;                                                        // of the spec and the scripts
    std::map<std::string, std::shared_ptr<const ctd::Script>> scripts;  // by their text
    std::shared_ptr<const InputValidators> others;

    void add(const SpecText& text) {
        texts.push_back(text.text);
        if (is_script(text)) {
            scripts.emplace(text.text, ctd::parse_script(text.text, text.file));
            return;
        }
        const spec::Spec& whole = specs[""] = spec::parse_spec(text.text, text.file);
        for (const std::string& group : whole.groups) specs[group] = spec::parse_spec(text.text, text.file, {group});
    }

    Words groups_of(const Test& test) const {
        return specs.empty() ? Words{} : spec_groups_of(test, group_names.at(test.group), specs.at("").groups);
    }

    std::optional<std::string> reject_by_spec(const Blob& input, const Test* test) const {
        if (specs.empty()) return std::nullopt;
        if (input.size() > spec::largest_input)
            throw JudgeError("a spec reads inputs of up to " + format_size(spec::largest_input));
        Words groups = test != nullptr ? groups_of(*test) : Words{};
        if (groups.empty()) groups.emplace_back();
        const BlobText text(input);
        for (const std::string& group : groups) {
            if (const auto fault = spec::read_input(specs.at(group), text.view())) return fault->describe();
        }
        return std::nullopt;
    }

    std::optional<std::string> reject_by_scripts(const Blob& input) const {
        if (scripts.empty()) return std::nullopt;
        if (input.size() > spec::largest_input) {
            throw JudgeError("a Checktestdata script reads inputs of up to " + format_size(spec::largest_input));
        }
        const std::string text = input.text();
        for (const auto& script : scripts) {
            if (auto reason = ctd::check_input(*script.second, text)) return reason;
        }
        return std::nullopt;
    }

    void add(const Tool& tool) {
        if (const auto script = script_of(tool.source)) return add(*script);
        const Path name = tool.source.path.filename();
        if (name.extension() == ".viva") {
            skipped.push_back(name.string() + ": VIVA scripts are not supported");
            return;
        }
        try {
            validators.push_back({name, engine.build_tool(tool.source, "input validator"), tool.protocol});
        } catch (const MissingToolchain& error) {
            skipped.push_back(fmt::format("{}: {}", name.string(), error.what()));
        } catch (const InputError& error) {
            skipped.push_back(fmt::format("{}: {}", name.string(), error.what()));
        }
    }

    static Words arguments_for(const Validator& validator, const TestOptions* options) {
        Words arguments;
        if (options == nullptr) return arguments;
        for (const auto& [name, words] : options->validator_arguments) {
            if (name.empty() || validator.name == name || validator.name.stem() == name) arguments = words;
        }
        arguments.insert(arguments.end(), options->submission_arguments.begin(), options->submission_arguments.end());
        return arguments;
    }

    RunRequest request(const Validator& validator, const Blob& input, const TestOptions* options) const {
        RunRequest request = request_for(validator.program, limits, arguments_for(validator, options));
        request.input = input;
        if (options != nullptr && !options->files.empty()) request.files = pack_folder(options->files, request.files);
        return request;
    }

    RunResult run_to_its_end(const Validator& validator, const RunRequest& request) {
        RunResult run = engine.sandbox.run(request);
        // A signal is a rejection, as many validators are a list of assertions.
        if (run.ending == Ending::exited || run.ending == Ending::signalled) return run;
        throw JudgeError(
            fmt::format("the input validator {} {}", validator.name.string(), describe_with_errors(run, limits)));
    }

    std::optional<std::string> reject(const Validator& validator, const Blob& input, const TestOptions* options) {
        const RunResult run = run_to_its_end(validator, request(validator, input, options));
        if (run.exited_with(42) && validator.protocol != Protocol::testlib) return std::nullopt;
        if (run.exited_with(0) && validator.protocol != Protocol::kattis) return std::nullopt;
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
        return last_line.empty() ? name + " " + describe(run, limits) : fmt::format("{}: {}", name, last_line);
    }
};

Words spec_groups_of(const Test& test, const std::string& its_group, Words groups) {
    const Path folders = Path(test.name).parent_path();
    std::erase_if(groups, [&](const std::string& group) {
        return group != its_group && std::count(folders.begin(), folders.end(), group) == 0;
    });
    return groups;
}

InputValidators::InputValidators(Engine& engine, const Problem& problem, Memo* memo)
    : state_(new State{.engine = engine, .limits = problem.rules.checker_limits, .memo = memo}) {
    // Where groups differ, the last usually has the widest bounds.
    if (!problem.tests.empty()) state_->usual_options = problem.tests.back().options;
    if (problem.settings.protocol == Protocol::testlib) state_->usual_options = problem.new_test_options;
    for (const Tool& tool : problem.validators) state_->add(tool);
    for (const Group& group : problem.groups) state_->group_names.push_back(group.name);
    if (problem.spec) state_->add(*problem.spec);
}

InputValidators::InputValidators(Engine& engine, const Source& validator) : state_(new State{.engine = engine}) {
    if (const auto script = script_of(validator)) {
        state_->add(*script);
    } else {
        state_->validators.push_back({validator.path.filename(), engine.build_tool(validator, "input validator")});
    }
}

InputValidators::InputValidators(Engine& engine, const SpecText& script, std::shared_ptr<const InputValidators> others)
    : state_(new State{.engine = engine, .others = std::move(others)}) {
    if (!state_->others || !state_->others->state_->scripts.contains(script.text)) state_->add(script);
}

InputValidators::~InputValidators() = default;

bool InputValidators::empty() const {
    return state_->validators.empty() && state_->specs.empty() && state_->scripts.empty() && !state_->others;
}

const Words& InputValidators::skipped() const {
    return state_->skipped;
}

std::optional<std::string> InputValidators::reject(const Blob& input, const Test* test) const {
    const TestOptions* const options = test != nullptr ? test->options.get() : state_->usual_options.get();
    if (auto reason = state_->reject_by_spec(input, test)) return reason;
    if (auto reason = state_->reject_by_scripts(input)) return reason;
    for (const State::Validator& validator : state_->validators) {
        if (auto reason = state_->reject(validator, input, options)) return reason;
    }
    return state_->others ? state_->others->reject(input, test) : std::nullopt;
}

std::string InputValidators::overview(const Blob& input, const Test& test) const {
    constexpr const char* log_name = "overview.log";
    const Words kept = state_->memo != nullptr ? Words{"overview", key(test), content_hash(input)} : Words{};
    if (const auto known = kept.empty() ? std::nullopt : state_->memo->find(kept)) return known->text;
    std::string text;
    for (const State::Validator& validator : state_->validators) {
        if (validator.protocol != Protocol::testlib) continue;
        RunRequest request = state_->request(validator, input, test.options.get());
        request.argv.insert(request.argv.end(), {"--testOverviewLogFileName", std::string("{work}/") + log_name});
        request.keep_files = true;
        const RunResult run = state_->run_to_its_end(validator, request);
        if (const auto log = find_in_bundle(run.files, log_name); log && run.succeeded())
            text += log->head(mebibytes(1));
    }
    std::erase(text, '\0');
    if (!kept.empty()) state_->memo->save(kept, text);
    return state_->others ? text + state_->others->overview(input, test) : text;
}

std::string InputValidators::key(const Test& test) const {
    Hasher hasher;
    hasher.add(state_->texts).add(state_->groups_of(test)).add(key_of(state_->limits));
    for (const State::Validator& validator : state_->validators) {
        hasher.add(validator.name.native()).add(validator.program.key);
        hasher.add(validator.protocol ? static_cast<std::uint64_t>(*validator.protocol) + 1 : 0);
        hasher.add(State::arguments_for(validator, test.options.get()));
    }
    if (test.options && !test.options->files.empty()) hasher.add(pack_folder(test.options->files));
    return hasher.add(state_->others ? state_->others->key(test) : "").hex();
}

}  // namespace gavel
