// A package from Codeforces' Polygon, which problem.xml describes.
#include <fmt/core.h>

#include <algorithm>
#include <pugixml.hpp>

#include "checker/problem/formats.h"
#include "checker/problem/tree.h"
#include "checker/support/encoding.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

constexpr Bytes largest_xml = mebibytes(16);
constexpr int deepest_xml = 32;
constexpr std::uint64_t most_polygon_tests = 100'000;

using Node = pugi::xml_node;

struct XmlDepth : pugi::xml_tree_walker {
    Node too_deep;

    bool for_each(Node& node) override {
        if (depth() >= deepest_xml) too_deep = node;
        return !too_deep;
    }
};

// Nothing for a solution that must not be run.
std::optional<Expectation> tag_expectation(std::string_view tag) {
    using enum Verdict;
    static const std::map<std::string_view, Expectation> tags{
        {"main", {.permitted = {AC}, .lower_bound = true}},
        {"accepted", {.permitted = {AC}, .lower_bound = true}},
        {"rejected", {.required = {WA, TLE, MLE, OLE, RTE}}},
        {"wrong-answer", {.permitted = {AC, WA}, .required = {WA}}},
        {"presentation-error", {.permitted = {AC, WA}, .required = {WA}}},
        {"time-limit-exceeded", {.permitted = {AC, TLE}, .required = {TLE}, .upper_bound = true}},
        {"memory-limit-exceeded", {.permitted = {AC, MLE}, .required = {MLE}}},
        {"time-limit-exceeded-or-accepted", {.permitted = {AC, TLE}}},
        {"time-limit-exceeded-or-memory-limit-exceeded", {.permitted = {AC, TLE, MLE}, .required = {TLE, MLE}}},
        {"failed", {.required = {JE, RTE}}}};
    if (tag == "do-not-run") return std::nullopt;
    if (tags.contains(tag)) return tags.at(tag);
    Words known;
    for (const auto& entry : tags) known.emplace_back(entry.first);
    throw InputError(in_quotes(tag) + " is not a solution's tag" + suggestion(tag, known));
}

// Polygon names compilers, such as cpp.g++17. The extension tells the language, but for the kinds of Python.
std::string language_of_type(std::string_view type) {
    if (type.starts_with("python.pypy3")) return "pypy3";
    return type.starts_with("python.2") || type.starts_with("python.pypy2") ? "python2" : "";
}

// "tests/%02d.a" for test 7 is "tests/07.a".
std::string numbered_path(const std::string& pattern, std::size_t number) {
    const std::size_t start = pattern.find('%');
    const std::size_t end = start == std::string::npos ? start : pattern.find_first_not_of("0123456789", start + 1);
    if (end == std::string::npos || pattern[end] != 'd') {
        throw InputError(in_quotes(pattern) + " is not a pattern such as tests/%02d");
    }
    const std::uint64_t width = end == start + 1 ? 1 : parse_count(pattern.substr(start + 1, end - start - 1), 1, 20);
    return fmt::format("{}{:0{}}{}", pattern.substr(0, start), number, width, pattern.substr(end + 1));
}

class PolygonReader {
public:
    PolygonReader(Problem& problem, const Warn& warn, const LoadOptions& options)
        : problem_(problem), warn_(warn), options_(options), file_(problem.root / "problem.xml") {}

    void read() {
        parse();
        read_metadata();
        read_programs();
        read_solutions();
        const Node testset = find_testset();
        read_judging(testset);
        read_tests(testset);
        read_groups(testset);
        for (const Node& validator : assets_.child("validators").children("validator"))
            read_validator_tests(validator, false);
        read_validator_tests(assets_.child("checker"), true);
    }

private:
    std::string place_at(std::ptrdiff_t offset) const {
        const auto end = text_.begin() + std::clamp<std::ptrdiff_t>(offset, 0, std::ssize(text_));
        return fmt::format("{}:{}", file_.string(), std::count(text_.begin(), end, '\n') + 1);
    }

    std::string place(const Node& node) const {
        return fmt::format("{}: <{}>", place_at(node.offset_debug()), printable_line(node.name()));
    }

    [[noreturn]] void fail(const Node& node, std::string_view cause) const {
        throw InputError(fmt::format("{}: {}", place(node), cause));
    }

    // Finding the line takes a pass over the file, so it is done only for an error.
    template <typename Action>
    auto at(const Node& node, const Action& action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(node, error.what());
        }
    }

    Node required(const Node& parent, const char* name) const {
        const Node node = parent.child(name);
        if (!node) fail(parent, fmt::format("<{}> is missing", name));
        if (const Node second = node.next_sibling(name)) fail(second, "is given twice");
        return node;
    }

    std::uint64_t count_in(const Node& node, std::uint64_t least, std::uint64_t most) const {
        return at(node, [&] { return parse_count(node.child_value(), least, most); });
    }

    double points_of(const Node& node) const {
        const double points = at(node, [&] { return parse_number(node.attribute("points").as_string("0")); });
        if (points < 0) fail(node, "points cannot be negative");
        return points;
    }

    Path path_in_package(const Node& node, const std::string& name) const {
        const Path relative = Path(replace_all(name, "\\", "/")).lexically_normal();
        const auto hidden = [](const Path& part) { return part.native().starts_with('.'); };
        if (relative.empty() || relative.is_absolute() || std::any_of(relative.begin(), relative.end(), hidden)) {
            fail(node, in_quotes(name) + " is not a path inside the package");
        }
        return problem_.root / relative;
    }

    std::string numbered_file(const Node& pattern, std::size_t number) const {
        const std::string text(trim(pattern.child_value()));
        return path_in_package(pattern, at(pattern, [&] { return numbered_path(text, number); }));
    }

    void parse() {
        text_ = clean_text(read_file(file_, largest_xml));
        const pugi::xml_parse_result result =
            document_.load_buffer(text_.data(), text_.size(), pugi::parse_default, pugi::encoding_utf8);
        if (!result)
            throw InputError(fmt::format("{}: not valid XML: {}", place_at(result.offset), result.description()));
        XmlDepth depth;
        if (!document_.traverse(depth))
            fail(depth.too_deep, fmt::format("nested more than {} levels deep", deepest_xml));
        root_ = document_.child("problem");
        if (!root_) fail(document_.document_element(), "expected <problem>, as in a Polygon package");
        assets_ = root_.child("assets");
    }

    void read_metadata() {
        Metadata& metadata = problem_.metadata;
        const Node english = root_.child("names").find_child_by_attribute("language", "english");
        const Node name = english ? english : root_.child("names").child("name");
        metadata.title = name.attribute("value").value();
        for (const Node& tag : root_.child("tags").children("tag")) {
            metadata.keywords.emplace_back(tag.attribute("value").value());
        }
        const std::string language = name.attribute("language").value();
        if (language.find_first_of("./") == std::string::npos)
            read_statement(problem_.root / "statement-sections" / language);
    }

    void read_statement(const Path& folder) const {
        for (const std::string section : {"Legend", "Input", "Output", "Interaction", "Scoring", "Notes"}) {
            const Path file = folder / (lower_case(section) + ".tex");
            if (!is_present(file)) continue;
            if (section != "Legend") problem_.metadata.statement += fmt::format("\n\\section*{{{}}}\n", section);
            problem_.metadata.statement += fmt::format("\n{}\n", trim(clean_text(read_file(file, largest_xml))));
        }
    }

    Source source_of(const Node& owner) const {
        const Node node = required(owner, "source");
        Source source{.path = path_in_package(node, node.attribute("path").value()),
                      .language = language_of_type(node.attribute("type").value())};
        if (is_folder(problem_.root / "files")) source.header_folders = {problem_.root / "files"};
        source.header_folders.push_back(config_folder());
        return source;
    }

    Tool tool_of(const Node& owner) const {
        const std::string_view type = owner.attribute("type").as_string("testlib");
        if (type != "testlib") fail(owner, "the type " + in_quotes(type) + " is not supported, only testlib");
        Tool tool{source_of(owner), Protocol::testlib};
        if (!is_present(tool.source.path)) fail(owner, tool.source.path.string() + " is missing");
        return tool;
    }

    void read_programs() {
        if (const Node checker = assets_.child("checker")) problem_.rules.checkers = {tool_of(checker)};
        if (const Node interactor = assets_.child("interactor")) problem_.rules.interactor = tool_of(interactor);
        for (const Node& validator : assets_.child("validators").children("validator")) {
            problem_.validators.push_back(tool_of(validator));
        }
        if (const Node scorer = assets_.child("scorer")) fail(scorer, "custom scorers are not supported");
        for (const Node& resource : root_.child("files").child("resources").children("file")) {
            if (resource.child("assets").find_child_by_attribute("name", "solution")) {
                fail(resource, "graders, which are files that are built with the solution, are not supported");
            }
        }
        for (const Node& executable : root_.child("files").child("executables").children("executable")) {
            Source source = source_of(executable);
            generators_.emplace(source.path.stem(), std::move(source));
        }
    }

    void read_solutions() {
        for (const Node& solution : assets_.child("solutions").children("solution")) {
            const std::string_view tag = solution.attribute("tag").value();
            const auto expectation = at(solution, [&] { return tag_expectation(tag); });
            if (!expectation) continue;
            Source source = source_of(solution);
            source.header_folders.clear();
            has_main_solution_ |= tag == "main";
            problem_.examples.push_back(
                {source.path.lexically_relative(problem_.root), source, {*expectation}, tag == "main"});
        }
        if (!has_main_solution_) problem_.metadata.remarks.emplace_back("no solution has the tag \"main\"");
    }

    Node find_testset() const {
        const Node judging = required(root_, "judging");
        const Node named = judging.find_child_by_attribute("testset", "name", "tests");
        const Node testset = named ? named : required(judging, "testset");
        for (const Node& other : judging.children("testset")) {
            if (other != testset) problem_.metadata.remarks.push_back(place(other) + ": only \"tests\" is used");
        }
        return testset;
    }

    void read_judging(const Node& testset) {
        const Node judging = testset.parent();
        if (judging.attribute("run-count").as_int(1) != 1) fail(judging, "a run-count above 1 is not supported");
        const auto file_name = [&](const char* attribute, std::string_view stream) {
            const std::string name = judging.attribute(attribute).value();
            if (contains(name, "/") || name.starts_with('.')) fail(judging, in_quotes(name) + " is not a file name");
            return name == stream ? "" : name;
        };
        problem_.rules.input_file = file_name("input-file", "stdin");
        problem_.rules.output_file = file_name("output-file", "stdout");
        problem_.rules.limits.cpu = std::chrono::milliseconds(count_in(required(testset, "time-limit"), 1, 86'400'000));
        problem_.rules.limits.memory = {count_in(required(testset, "memory-limit"), mebibytes(1).count, 1ULL << 40U)};
        problem_.time_limit_stated = problem_.memory_limit_stated = true;
    }

    void add_missing_input(const Node& test) {
        const Words command = at(test, [&] { return split_words(test.attribute("cmd").value()); });
        if (command.empty()) fail(test, problem_.tests.back().input + " is missing, and no command makes it");
        auto generator = generators_.find(command.front());
        if (generator == generators_.end()) generator = generators_.find(Path(command.front()).stem());
        if (generator == generators_.end()) fail(test, "there is no generator " + in_quotes(command.front()));
        problem_.missing_inputs[problem_.tests.size() - 1] = {
            generator->second, {command.begin() + 1, command.end()}, test.attribute("from-file").value()};
    }

    std::shared_ptr<const TestOptions> options_for(const Node& testset, const std::string& group) {
        auto& shared = options_by_group_[group];
        if (shared) return shared;
        Words arguments{"--testset", testset.attribute("name").as_string("tests")};
        if (!group.empty()) arguments.insert(arguments.end(), {"--group", group});
        TestOptions options{.validator_arguments = {{"", arguments}}};
        if (!problem_.rules.has_own_judge()) options.checker_arguments = {"case_sensitive"};
        if (!problem_.rules.checkers.empty() && takes_group_arguments(problem_.rules.checkers.front().source))
            options.checker_arguments = arguments;
        return shared = std::make_shared<const TestOptions>(std::move(options));
    }

    void read_tests(const Node& testset) {
        const auto listed = testset.child("tests").children("test");
        test_nodes_.assign(listed.begin(), listed.end());
        const Node stated = testset.child("test-count");
        const std::size_t count = stated ? count_in(stated, 0, most_polygon_tests) : test_nodes_.size();
        if (!test_nodes_.empty() && count != test_nodes_.size()) {
            fail(stated, fmt::format("says {}, but {} are listed", count, test_nodes_.size()));
        }
        if (count == 0 && options_.require_tests) fail(testset, "no tests found");
        test_nodes_.resize(count, testset);
        const Node inputs = required(testset, "input-path-pattern");
        const Node answers = testset.child("answer-path-pattern");
        for (const Node& node : test_nodes_) {
            const std::size_t number = problem_.tests.size() + 1;
            const std::string input = numbered_file(inputs, number);
            std::string answer = answers ? numbered_file(answers, number) : input + ".a";
            if (!is_present(answer)) {
                if (!has_main_solution_ && !problem_.rules.interactor) {
                    fail(node, answer + " is missing, and there is no main solution to make it");
                }
                answer.clear();
                problem_.answers_missing = has_main_solution_;
            }
            problem_.tests.push_back({input.substr(problem_.root.native().size() + 1), input, answer,
                                      node.attribute("sample").as_bool(),
                                      options_for(testset, node.attribute("group").value()), 0, points_of(node)});
            if (!is_present(input)) add_missing_input(node);
        }
    }

    std::size_t group_named(const std::string& name) {
        const auto [found, added] = group_indexes_.emplace(name, problem_.groups.size());
        if (added) {
            problem_.groups.push_back({.name = name, .stop_at_failure = false});
            problem_.groups.back().checker_score = problem_.groups.front().checker_score;
        }
        return found->second;
    }

    void read_group(const Node& node, const std::vector<std::vector<Test*>>& members) {
        const auto found = group_indexes_.find(node.attribute("name").value());
        if (found == group_indexes_.end()) return warn_(place(node) + ": this group has no tests");
        Group& group = problem_.groups[found->second];
        for (const Node& dependency : node.child("dependencies").children("dependency")) {
            const auto other = group_indexes_.find(dependency.attribute("group").value());
            if (other == group_indexes_.end()) fail(dependency, "names a group that has no tests");
            group.prerequisites.push_back(other->second);
        }
        const std::string_view policy = node.attribute("points-policy").as_string("each-test");
        if (policy == "each-test") return;
        if (policy != "complete-group") fail(node, "the points-policy " + in_quotes(policy) + " is not supported");
        double sum = 0;
        for (const Test* const test : members[found->second]) sum += test->worth;
        const double points = points_of(node) > 0 ? points_of(node) : sum;
        for (Test* const test : members[found->second]) test->worth = points;
        group.aggregation = Aggregation::min;
        group.stop_at_failure = true;
    }

    void read_groups(const Node& testset) {
        const auto groups = testset.child("groups").children("group");
        const auto has_points = [&](const Node& node) { return points_of(node) > 0; };
        // Where the checker gives all the points, each test states that it has none of its own.
        const auto states_points = [](const Node& node) { return !node.attribute("points").empty(); };
        problem_.rules.scored =
            std::ranges::any_of(test_nodes_, states_points) || std::any_of(groups.begin(), groups.end(), has_points);
        if (!problem_.rules.scored) return;
        const char* const percent = "treat-points-from-checker-as-percent";
        const bool in_percent = testset.attribute(percent).as_bool() || testset.parent().attribute(percent).as_bool();
        problem_.groups.front().stop_at_failure = false;
        problem_.groups.front().checker_score = in_percent ? CheckerScore::percent : CheckerScore::free;
        std::vector<std::vector<Test*>> members;
        for (std::size_t index = 0; index < test_nodes_.size(); ++index) {
            const std::string name = test_nodes_[index].attribute("group").value();
            Test& test = problem_.tests[index];
            test.group = name.empty() ? 0 : group_named(name);
            members.resize(problem_.groups.size());
            members[test.group].push_back(&test);
        }
        for (const Node& node : groups) read_group(node, members);
        mark_tests_without_points();
    }

    // Where the checker gives all the points, only the samples have none to give.
    void mark_tests_without_points() {
        const bool checker_gives_all = only_checker_scores(problem_);
        for (Test& test : problem_.tests) {
            if (checker_gives_all ? !test.sample : test.worth > 0) continue;
            test.options = changed(test.options, [](TestOptions& own) { own.may_score_nothing = true; });
        }
    }

    // The validator and the checker carry tests of their own.
    void read_validator_tests(const Node& tool, bool checker) {
        using Kind = ValidatorTest::Kind;
        const Node testset = tool.child("testset");
        std::size_t number = 0;
        for (const Node& node : testset.child("tests").children("test")) {
            const std::string_view verdict = node.attribute("verdict").value();
            const std::string input = numbered_file(required(testset, "input-path-pattern"), ++number);
            if (!is_present(input) || verdict == "crashed") continue;
            ValidatorTest validator_test{verdict == "valid" ? Kind::valid_input : Kind::invalid_input,
                                         {input.substr(problem_.root.native().size() + 1), input, "", false,
                                          options_for(Node(), node.attribute("group").value())}};
            if (checker) {
                validator_test.kind = verdict == "ok" ? Kind::valid_output : Kind::invalid_output;
                validator_test.test.answer = numbered_file(required(testset, "answer-path-pattern"), number);
                validator_test.output = numbered_file(required(testset, "output-path-pattern"), number);
            }
            problem_.validator_tests.push_back(std::move(validator_test));
        }
    }

    Problem& problem_;
    const Warn& warn_;
    const LoadOptions& options_;
    Path file_;
    std::string text_;
    pugi::xml_document document_;
    Node root_;
    Node assets_;
    std::vector<Node> test_nodes_;
    bool has_main_solution_ = false;
    std::map<std::string, Source> generators_;
    std::map<std::string, std::size_t> group_indexes_;
    std::map<std::string, std::shared_ptr<const TestOptions>> options_by_group_;
};

}  // namespace

void load_polygon(Problem& problem, const Warn& warn, const LoadOptions& options) {
    Tree tree(problem.root, Tree::Links::stay_inside);
    tree.check_links(problem.root);
    std::ranges::copy(tree.outside(), std::back_inserter(problem.secrets));
    PolygonReader(problem, warn, options).read();
    problem.settings = load_settings(problem.root, problem.rules, warn);
    problem.rules.clean_test_files = true;  // Polygon works on Windows, and its tests come with CRLF
    if (!problem.tests.empty()) problem.new_test_options = problem.tests.back().options;
}

}  // namespace gavel
