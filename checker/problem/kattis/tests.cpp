// Finds the tests under data/, with the arguments that each inherits from its folders.
#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <utility>

#include "checker/compare/tokens.h"
#include "checker/problem/formats.h"
#include "checker/problem/kattis/package.h"
#include "checker/problem/plain.h"

namespace gavel::kattis {
namespace {

// What a folder's entry is to a test. The entries of one test share a stem.
enum Part : std::uint8_t {
    input_part = 1,
    answer_part = 2,
    output_part = 4,
    yaml_part = 8,
    files_part = 16,
    folder_part = 32
};

struct CaseFiles {
    std::string stem;
    unsigned parts = 0;

    bool has(Part part) const { return (parts & part) != 0; }
};

struct Inherited {
    std::shared_ptr<const TestOptions> options;  // as the package states them
    bool visible = false;
    std::optional<ValidatorTest::Kind> validator_test;
};

bool is_valid_name(std::string_view name) {
    return !name.starts_with('-') && std::ranges::all_of(name, is_name_character);
}

// With no part if the entry is none.
CaseFiles split_entry(Tree::Entry entry) {
    constexpr std::pair<std::string_view, Part> extensions[] = {{".in", input_part},
                                                                {".ans", answer_part},
                                                                {".out", output_part},
                                                                {".yaml", yaml_part},
                                                                {".files", files_part}};
    for (const auto& [extension, part] : extensions) {
        if (entry.is_folder != (part == files_part) || !entry.name.ends_with(extension)) continue;
        entry.name.resize(entry.name.size() - extension.size());
        return {std::move(entry.name), part};
    }
    return {std::move(entry.name), entry.is_folder ? unsigned{folder_part} : 0U};
}

// Those that both a folder and one test may set, and some more.
Words test_keys(Words more) {
    more.insert(more.end(),
                {"args", "full_feedback", "input_validator_args", "output_validator_args", "input_visualizer_args",
                 "output_visualizer_args", "input_validator_flags", "output_validator_flags"});
    return more;
}

// The key has had two names.
const Yaml& arguments_in(const Yaml& settings, std::string_view program) {
    const Yaml& arguments = settings[fmt::format("{}_args", program)];
    return arguments ? arguments : settings[fmt::format("{}_flags", program)];
}

std::map<std::string, Words> validator_arguments_in(const Yaml& value) {
    if (!value.is_map()) return {{"", value.words()}};
    if (value["name"]) return {{value["name"].text(), value["flags"].words()}};
    std::map<std::string, Words> arguments;
    for (const Yaml& entry : value.entries()) arguments[entry.key()] = entry.words();
    return arguments;
}

Words tolerances_set_by(const std::string& flag) {
    Words kinds{"float_absolute_tolerance", "float_relative_tolerance"};
    if (flag != "float_tolerance") std::erase_if(kinds, [&](const std::string& kind) { return kind != flag; });
    return kinds;
}

// In the legacy format a later tolerance replaces an earlier one, which is how a group overrides the problem's.
Words with_last_tolerances(const Words& flags) {
    Words kept;
    std::map<std::string, std::string> tolerances;
    bool replaced = false;
    for (std::size_t at = 0; at < flags.size(); ++at) {
        const Words kinds = tolerances_set_by(flags[at]);
        if (kinds.empty() || at + 1 == flags.size()) {
            kept.push_back(flags[at]);
            continue;
        }
        const std::string& value = flags[++at];
        for (const std::string& kind : kinds) replaced |= !tolerances.insert_or_assign(kind, value).second;
    }
    if (!replaced) return flags;
    for (const auto& [kind, value] : tolerances) kept.insert(kept.end(), {kind, value});
    return kept;
}

class TestReader {
public:
    explicit TestReader(Package& package)
        : package_(package), problem_(package.problem), data_((package / "data").native() + "/") {}

    DataFolder read() {
        DataFolder root;
        problem_.new_test_folder = data_ + "secret";
        const Yaml& flags = package_.config["validator_flags"];
        settle_flags(package_.checker_flags, flags ? flags.place() : (package_ / "domjudge-problem.ini").string());
        problem_.new_test_options = std::make_shared<const TestOptions>(TestOptions{package_.checker_flags});
        stated_[""] = problem_.new_test_options;
        if (is_folder(data_) || !package_.options.added_tests.empty()) read_data(root);
        for (const PlanStep& step : problem_.settings.plan) add_place(step.folder());
        for (const Inclusion& inclusion : problem_.settings.inclusions) add_place("secret/" + inclusion.group);
        return root;
    }

private:
    void read_data(DataFolder& root) {
        Inherited inherited{problem_.new_test_options};
        const std::vector<CaseFiles> entries = list(package_ / "data");
        read_settings(root, entries, inherited);
        problem_.new_test_options = stated_[""] = inherited.options;
        for (const CaseFiles& entry : entries) {
            if (entry.has(input_part)) package_.warn(data_ + entry.stem + ".in: is left out; move it to data/secret/");
            if (entry.has(folder_part)) read_top_folder(root, entry.stem, inherited);
        }
        root.end_test = problem_.tests.size();
    }

    // testlib's programs are told a test's group, which is its folder under data/secret.
    std::shared_ptr<const TestOptions> with_group(std::shared_ptr<const TestOptions> stated,
                                                  const std::string& folder) const {
        constexpr std::string_view secret = "secret/";
        if (problem_.settings.protocol != Protocol::testlib || !folder.starts_with(secret)) return stated;
        const auto add_to = [&](Words& arguments) {
            if (!has_word(arguments, "--testset")) arguments.insert(arguments.end(), {"--testset", "tests"});
            if (!has_word(arguments, "--group"))
                arguments.insert(arguments.end(), {"--group", folder.substr(secret.size())});
        };
        TestOptions options = *stated;
        auto& by_name = options.validator_arguments;
        const bool named = !by_name.empty() && !by_name.contains("");
        for (const Tool& tool : problem_.validators) {
            const Path& path = tool.source.path;
            if (!by_name.contains(path.filename())) by_name.try_emplace(named ? path.stem() : "");
        }
        for (auto& entry : by_name) add_to(entry.second);
        if (checker_takes_groups_) add_to(options.checker_arguments);
        return std::make_shared<const TestOptions>(std::move(options));
    }

    // The plan may name a folder that is not there yet.
    void add_place(const std::string& folder) {
        if (problem_.options_by_place.contains(folder)) return;
        Path nearest = folder;
        while (!stated_.contains(nearest)) nearest = nearest.parent_path();
        problem_.options_by_place[folder] = with_group(stated_.at(nearest), folder);
    }

    void read_top_folder(DataFolder& root, const std::string& name, Inherited inherited) {
        static const std::map<std::string, ValidatorTest::Kind> validator_tests{
            {"invalid_input", ValidatorTest::Kind::invalid_input},
            {"invalid_output", ValidatorTest::Kind::invalid_output},
            {"valid_output", ValidatorTest::Kind::valid_output}};
        const std::string singular = name.substr(0, name.size() - (name.ends_with('s') ? 1 : 0));
        if (name == "sample" || name == "secret") {
            inherited.visible = name == "sample";
            root.folders.push_back(read_folder(name, inherited));
        } else if (const auto found = validator_tests.find(singular); found != validator_tests.end()) {
            inherited.validator_test = found->second;
            read_folder(name, inherited);
        } else {
            package_.warn(fmt::format("{}{}: is left out, as it is not a folder of this format{}", data_, name,
                                      suggestion(name, {"sample", "secret", "invalid_input", "invalid_output"})));
        }
    }

    // Whether it is a part of a test, or by its name a folder of tests.
    bool may_be_judged(const Path& path) const {
        const Path extension = path.extension();
        return (is_inside(path, data_ + "sample") || is_inside(path, data_ + "secret")) &&
               (extension.empty() || extension == ".in" || extension == ".ans" || extension == ".files");
    }

    std::vector<CaseFiles> added_entries(const Path& folder) const {
        std::vector<CaseFiles> entries;
        for (const Path& input : package_.options.added_tests) {
            if (input.parent_path() == folder) {
                entries.push_back({input.stem(), input_part | answer_part});
            } else if (is_inside(input, folder)) {
                entries.push_back({*input.lexically_relative(folder).begin(), folder_part});
            }
        }
        return entries;
    }

    std::vector<CaseFiles> list(const std::string& folder) {
        std::vector<CaseFiles> entries = added_entries(folder);
        const std::set<Path>& removed = package_.options.removed_tests;
        const bool is_new = !entries.empty() && !is_present(folder);
        for (Tree::Entry& listed : is_new ? std::vector<Tree::Entry>() : package_.tree.list(folder)) {
            if (listed.dangles && package_.options.require_tests && may_be_judged(folder + "/" + listed.name)) {
                refuse_dangling_link(folder + "/" + listed.name);
            }
            if (package_.options.require_tests && is_compressed_test(folder, listed.name) &&
                may_be_judged(folder + "/test.in")) {
                throw InputError(compressed_test_fault(folder + "/" + listed.name));
            }
            CaseFiles entry = split_entry(std::move(listed));
            if (entry.parts == 0 || (!removed.empty() && removed.contains(folder + "/" + entry.stem + ".in"))) continue;
            if (is_valid_name(entry.stem)) {
                entries.push_back(std::move(entry));
            } else if (entry.has(input_part) || entry.has(folder_part)) {
                package_.warn(fmt::format("{}/{}: is left out, as a name may have only a-z, A-Z, 0-9, _, . and -",
                                          folder, entry.stem));
            }
        }
        std::ranges::sort(entries, {}, &CaseFiles::stem);
        std::vector<CaseFiles> cases;
        for (CaseFiles& entry : entries) {
            if (cases.empty() || cases.back().stem != entry.stem) cases.push_back({std::move(entry.stem)});
            cases.back().parts |= entry.parts;
        }
        return cases;
    }

    Yaml load_settings_file(const std::string& file, const Words& keys) const {
        const auto& constants = problem_.submission_template.constants;
        Yaml settings = Yaml::parse(fill_in_constants(read_file(file, mebibytes(1)), constants, mebibytes(1)), file);
        settings.warn_of_unknown_keys(keys, package_.warn);
        return settings;
    }

    void settle_flags(Words& flags, const std::string& place) const {
        if (problem_.rules.has_own_judge()) return;
        if (package_.legacy) flags = with_last_tolerances(flags);
        in_context(place, [&] { return parse_compare_flags(flags, problem_.rules.function.has_value()); });
    }

    void inherit(Inherited& inherited, const Yaml& settings) const {
        TestOptions options = *inherited.options;
        if (const Yaml& value = arguments_in(settings, "output_validator")) {
            const Words own = value.is_map() ? value["flags"].words() : value.words();
            options.checker_arguments = package_.checker_flags;
            options.checker_arguments.insert(options.checker_arguments.end(), own.begin(), own.end());
            settle_flags(options.checker_arguments, value.place());
        }
        if (const Yaml& value = arguments_in(settings, "input_validator")) {
            options.validator_arguments = validator_arguments_in(value);
        }
        if (const Yaml& value = settings["args"]) options.submission_arguments = value.words();
        for (const char* const note : {"hint", "description"}) {
            if (settings[note]) options.notes[note] = settings[note].text();
        }
        if (const Yaml& value = settings["full_feedback"]) inherited.visible = value.boolean();
        inherited.options = std::make_shared<const TestOptions>(std::move(options));
    }

    void read_settings(DataFolder& folder, const std::vector<CaseFiles>& entries, Inherited& inherited) const {
        for (const CaseFiles& entry : entries) {
            if (!entry.has(yaml_part) || (entry.stem != "test_group" && entry.stem != "testdata")) continue;
            const std::string file = Path(data_) / folder.name / (entry.stem + ".yaml");
            if (folder.has_settings) throw InputError(file + ": is beside test_group.yaml; keep only one of them");
            folder.has_settings = true;
            Words keys = test_keys({"static_validation_score", "static_validator_args"});
            for (const Words& more : {scoring_keys(), grader_keys()}) keys.insert(keys.end(), more.begin(), more.end());
            folder.settings = load_settings_file(file, keys);
            inherit(inherited, folder.settings);
        }
    }

    DataFolder read_folder(const std::string& name, Inherited inherited) {
        DataFolder folder{.name = name, .first_test = problem_.tests.size()};
        const std::vector<CaseFiles> entries = list(data_ + name);
        read_settings(folder, entries, inherited);
        if (name.starts_with("secret")) problem_.new_test_options = inherited.options;
        stated_[name] = inherited.options;
        add_place(name);
        for (const CaseFiles& entry : entries) {
            const std::string inner = name + "/" + entry.stem;
            if (entry.has(input_part)) {
                read_case(inner, entry, inherited);
            } else if (entry.has(answer_part) && package_.options.require_tests) {
                throw InputError(data_ + inner + ".ans: this answer has no input file");
            } else if (entry.has(yaml_part) && entry.stem != "test_group" && entry.stem != "testdata") {
                package_.warn(fmt::format("{}{}.yaml: belongs to no test{}", data_, inner,
                                          suggestion(entry.stem + ".yaml", {"test_group.yaml", "testdata.yaml"})));
            }
            if (entry.has(folder_part)) folder.folders.push_back(read_folder(inner, inherited));
        }
        folder.end_test = problem_.tests.size();
        return folder;
    }

    // The submission gets hidden files too, which a Tree does not list.
    void check_every_link(const Path& folder) {
        package_.tree.check_links(folder);
        std::error_code error;
        const auto through_links = fs::directory_options::follow_directory_symlink;
        for (fs::recursive_directory_iterator entry(folder, through_links, error), end; !error && entry != end;
             entry.increment(error)) {
            if (entry->is_symlink() && package_.tree.check_hidden_link(entry->path())) {
                refuse_dangling_link(entry->path());
            }
        }
        if (error) throw InputError(fmt::format("{}: cannot list: {}", folder.string(), error.message()));
    }

    void read_case(const std::string& name, const CaseFiles& files, Inherited inherited) {
        const std::string base = data_ + name;
        const std::string folder = name.substr(0, name.rfind('/'));
        if (files.has(yaml_part))
            inherit(inherited, load_settings_file(base + ".yaml", test_keys({"hint", "description"})));
        if (files.has(files_part)) {
            check_every_link(base + ".files");
            inherited.options = changed(inherited.options, [&](TestOptions& own) { own.files = base + ".files"; });
        }
        if (files.has(yaml_part) || files.has(files_part)) {
            inherited.options = problem_.options_by_place[name] = with_group(inherited.options, folder);
        } else {
            inherited.options = problem_.options_by_place.at(folder);
        }
        if (!files.has(answer_part) && !problem_.rules.interactor &&
            inherited.validator_test != ValidatorTest::Kind::invalid_input) {
            if (!package_.options.require_tests) return;
            const std::string how = how_to_generate(package_);
            throw InputError(fmt::format("{}.in: this input has no answer file {}.ans{}", base, files.stem,
                                         how.empty() ? "" : "; if the tests were never generated, " + how));
        }
        Test test{name, base + ".in", files.has(answer_part) ? base + ".ans" : "", inherited.visible,
                  std::move(inherited.options)};
        if (inherited.validator_test) {
            if (inherited.validator_test != ValidatorTest::Kind::invalid_input && !files.has(output_part)) {
                throw InputError(fmt::format("{}.in: has no output file {}.out", base, files.stem));
            }
            problem_.validator_tests.push_back({*inherited.validator_test, std::move(test), base + ".out"});
            return;
        }
        if (files.has(output_part) && !package_.legacy && !problem_.rules.converses()) {
            problem_.validator_tests.push_back({ValidatorTest::Kind::valid_output, test, base + ".out"});
        }
        problem_.tests.push_back(std::move(test));
    }

    Package& package_;
    Problem& problem_;
    std::string data_;
    std::map<std::string, std::shared_ptr<const TestOptions>> stated_;  // by folder
    const bool checker_takes_groups_ = problem_.settings.protocol == Protocol::testlib &&
                                       !problem_.rules.checkers.empty() &&
                                       takes_group_arguments(problem_.rules.checkers.front().source);
};

}  // namespace

DataFolder read_tests(Package& package) {
    DataFolder data = TestReader(package).read();
    if (package.options.require_tests) report_missing_tests(package);
    return data;
}

}  // namespace gavel::kattis
