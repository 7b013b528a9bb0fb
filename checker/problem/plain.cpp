// A folder of inputs and answers, named in any of the ways that people name them.
#include "checker/problem/plain.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <set>
#include <tuple>

#include "checker/problem/formats.h"
#include "checker/problem/test_extras.h"
#include "checker/problem/tree.h"
#include "checker/support/encoding.h"
#include "checker/support/executable.h"
#include "checker/support/hash.h"

namespace gavel {
namespace {

enum class Role { none, input, answer };

struct PlainFile {
    std::string path;  // from the root
    std::string key;   // the same for an input and its answer
    Role role = Role::none;
    bool dangles = false;
};

struct PlainPair {
    std::string name;
    std::string input;
    std::string answer;
};

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, word) != words.end();
}

Role role_of_word(std::string_view word) {
    if (is_one_of(word, {"in", "inp", "input", "inputs"})) return Role::input;
    return is_one_of(word, {"ans", "out", "answer", "answers", "output", "outputs", "expected"}) ? Role::answer
                                                                                                 : Role::none;
}

Role role_of_extension(std::string_view extension) {
    return is_one_of(extension, {"a", "ok", "sol", "exp", "res"}) ? Role::answer : role_of_word(extension);
}

std::string_view base_name(std::string_view path) {
    return path.substr(path.rfind('/') + 1);
}

// In lower case, without the dot.
std::string extension_of(std::string_view path) {
    const std::string_view name = base_name(path);
    const std::size_t dot = name.rfind('.');
    return dot == std::string_view::npos ? "" : lower_case(name.substr(dot + 1));
}

std::string_view without_extension(std::string_view path) {
    return path.substr(0, contains(base_name(path), ".") ? path.rfind('.') : path.size());
}

bool has_digit(std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
}

bool is_data_extension(std::string_view extension) {
    return is_one_of(extension, {"", "txt", "dat"}) || (has_digit(extension.substr(0, 1)) && extension != "7z");
}

std::string test_name_of(std::string_view input) {
    const std::string extension = extension_of(input);
    return std::string(has_digit(extension) ? input : without_extension(input));
}

// A compiler's a.out is not the answer to a.in.
bool is_compiled_program(const std::string& folder, const Tree::Entry& entry, bool among_other_work) {
    const bool may_be = among_other_work ? entry.name.ends_with(".out") : entry.name == "a.out";
    return may_be && !entry.dangles && is_elf(Blob::open(folder + entry.name).head({4}));
}

struct PlainListing {
    std::vector<PlainFile> files;
    std::map<std::string, TestExtras> extras;  // by the test's name
    Words dotted_folders;                      // others whose names have an extension
};

// With nothing else of that name beside it, "all.expected" is a folder of answers.
bool is_extras_folder(const Tree::Entry& folder, const std::set<std::string_view>& stems) {
    return folder.name.ends_with(".files") ||
           (folder.name.ends_with(".expected") && stems.contains(without_extension(folder.name)));
}

void collect_files(Tree& tree, const std::string& prefix, bool among_other_work, PlainListing& listing) {
    const std::string folder = tree.root().native() + "/" + prefix;
    const std::vector<Tree::Entry> entries = tree.list(folder.substr(0, folder.size() - 1));
    std::set<std::string_view> stems;
    if (std::ranges::any_of(entries, &Tree::Entry::is_folder)) {
        for (const Tree::Entry& entry : entries) {
            if (entry.is_folder && !entry.name.ends_with(".files")) continue;
            stems.insert({entry.name, without_extension(entry.name)});
        }
    }
    for (const Tree::Entry& entry : entries) {
        const std::string path = prefix + entry.name;
        if (entry.is_folder && is_extras_folder(entry, stems)) {
            TestExtras& extras = listing.extras[std::string(without_extension(path))];
            (path.ends_with(".files") ? extras.files : extras.expected) = true;
        } else if (entry.is_folder) {
            if (among_other_work && !is_named_like_a_test_folder(entry.name)) continue;
            if (contains(entry.name, ".")) listing.dotted_folders.push_back(path);
            collect_files(tree, path + "/", false, listing);
        } else if (entry.name == "problem.yaml" || entry.name == "problem.xml") {
            throw InputError(fmt::format("{}: is not one problem: it holds the package {}; name that folder instead",
                                         tree.root().string(), prefix));
        } else if (entry.name.ends_with(".yaml")) {
            if (entry.name != "gavel.yaml") listing.extras[std::string(without_extension(path))].yaml = true;
        } else if (!is_compiled_program(folder, entry, among_other_work)) {
            listing.files.push_back({.path = path, .dangles = entry.dangles});
        }
    }
}

// 1.in with 1.ans, and 01 with 01.a.
void classify_by_extension(PlainFile& file) {
    const std::string extension = extension_of(file.path);
    file.role = extension.empty() ? Role::input : role_of_extension(extension);
    file.key = without_extension(file.path);
}

// input/input00.txt with output/output00.txt: the last word that names a role decides, and the rest is the key.
void classify_by_words(PlainFile& file) {
    const std::string extension = extension_of(file.path);
    const Role by_extension = role_of_extension(extension);
    file.role = Role::none;
    file.key.clear();
    if (by_extension == Role::none && !is_data_extension(extension)) return;
    const std::string text = lower_case(test_name_of(file.path));
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t end = std::min(text.find_first_not_of("abcdefghijklmnopqrstuvwxyz", at), text.size());
        const std::string_view word = std::string_view(text).substr(at, std::max<std::size_t>(end - at, 1));
        const Role role = role_of_word(word);
        if (role != Role::none) file.role = role;
        if (role == Role::none) file.key += word;
        at += word.size();
    }
    if (by_extension != Role::none) file.role = by_extension;
}

class Pairing {
public:
    explicit Pairing(const Path& root) : root_(root) {}

    // Pairs the files whose keys agree, and leaves the others in `files`.
    void pair_up(std::vector<PlainFile>& files, void (*classify)(PlainFile&)) {
        for (PlainFile& file : files) classify(file);
        std::ranges::sort(files, [](const PlainFile& a, const PlainFile& b) {
            const int order = a.key.compare(b.key);
            return order != 0 ? order < 0 : std::tie(a.role, a.path) < std::tie(b.role, b.path);
        });
        std::vector<PlainFile> left;
        for (auto first = files.begin(); first != files.end();) {
            const auto end = std::find_if(first, files.end(), [&](const auto& file) { return file.key != first->key; });
            auto inputs = std::find_if(first, end, [](const auto& file) { return file.role != Role::none; });
            const auto answers = std::find_if(inputs, end, [](const auto& file) { return file.role == Role::answer; });
            // Beside `a.in`, a bare `a` is somebody's program.
            if (answers - inputs > 1 && extension_of(inputs->path).empty()) ++inputs;
            const bool paired = inputs != answers && answers != end && !is_program_pair(*inputs, *answers);
            if (paired) {
                const auto dangling = std::find_if(inputs, end, [](const auto& file) { return file.dangles; });
                if (dangling != end) refuse_dangling_link(root_ / dangling->path);
                refuse_rivals(inputs, answers, "input");
                refuse_rivals(answers, end, "answer");
                pairs_.push_back({test_name_of(inputs->path), std::move(inputs->path), std::move(answers->path)});
            }
            std::move(first, paired ? inputs : end, std::back_inserter(left));
            first = end;
        }
        files = std::move(left);
    }

    // After pair_up() by words: an input that is left makes a test with no answer.
    void take_lone_inputs(std::vector<PlainFile>& files) {
        std::erase_if(files, [&](const PlainFile& file) {
            if (file.role != Role::input || base_name(file.path) == "Makefile.in") return false;
            pairs_.push_back({test_name_of(file.path), file.path, ""});
            return true;
        });
    }

    // After pair_up() by words: a test with extras may lack its input, its answer or both.
    void take_tests_with_extras(std::vector<PlainFile>& files, const std::map<std::string, TestExtras>& extras) {
        if (extras.empty()) return;
        std::set<std::string> paired;
        for (const PlainPair& pair : pairs_) paired.insert(pair.name);
        std::map<std::string, PlainPair> found;
        for (const auto& [name, own] : extras) {
            if (paired.contains(name)) continue;
            if (own.expected || (own.yaml && states_a_test(root_ / (name + ".yaml")))) found[name];
        }
        std::erase_if(files, [&](const PlainFile& file) {
            const std::string name = test_name_of(file.path);
            if (file.role == Role::none || !extras.contains(name) || paired.contains(name)) return false;
            std::string& half = file.role == Role::input ? found[name].input : found[name].answer;
            if (!half.empty()) return false;
            half = file.path;
            return true;
        });
        for (const auto& [name, pair] : found) pairs_.push_back({name, pair.input, pair.answer});
    }

    std::vector<PlainPair> finish() {
        std::ranges::sort(pairs_, natural_less, &PlainPair::name);
        return std::move(pairs_);
    }

private:
    using Iterator = std::vector<PlainFile>::iterator;

    static bool is_program_pair(const PlainFile& input, const PlainFile& answer) {
        return input.path.size() == input.key.size() && !has_digit(input.path) && answer.path.ends_with(".out");
    }

    std::string content_hash(const PlainFile& file) const {
        return Hasher().add(clean_text(Blob::open(root_ / file.path))).hex();
    }

    void refuse_rivals(Iterator first, Iterator end, std::string_view role) const {
        for (auto rival = first + 1; rival != end; ++rival) {
            if (content_hash(*rival) == content_hash(*first)) continue;
            throw InputError(fmt::format("{}: is ambiguous: {} and {} differ, and either could be the {}; remove one",
                                         root_.string(), first->path, rival->path, role));
        }
    }

    const Path& root_;
    std::vector<PlainPair> pairs_;
};

// A file that is surely half of a test is an error; one that merely may be, such as output.txt, is a warning.
void report_unpaired(const Path& root, std::vector<PlainFile> files, bool numbered_inputs, const Warn& warn) {
    std::ranges::sort(files, natural_less, &PlainFile::path);
    Words faults;
    for (const PlainFile& file : files) {
        const std::string_view name = base_name(file.path);
        if (is_compressed_test(root, file.path)) throw InputError(compressed_test_fault(root / file.path));
        const bool bare_number = numbered_inputs && name.find_first_not_of("0123456789") == std::string_view::npos;
        if ((file.role == Role::none && !bare_number) || name == "a.out" || name == "Makefile.in") continue;
        const std::string fault =
            fmt::format("{}: {}", (root / file.path).string(),
                        file.role == Role::answer ? "this answer has no input file" : "this input has no answer file");
        if (has_digit(name) || is_one_of(extension_of(name), {"in", "ans", "out"})) {
            faults.push_back(fault);
        } else {
            warn(fault + ", so it is left out");
        }
    }
    if (faults.empty()) return;
    const std::string others = fmt::format(" (and {} with no partner)", plural(faults.size() - 1, "more file"));
    throw InputError(faults.front() + (faults.size() > 1 ? others : ""));
}

// 1.args or 1.file/ was surely meant to change test 1. A solution, as a.cpp is beside a.in, was not.
void report_not_understood(const Path& root, const PlainListing& listing, const std::vector<PlainPair>& pairs,
                           const Warn& warn) {
    std::set<std::string_view> names;
    std::set<std::string_view> answer_names;
    for (const PlainPair& pair : pairs) {
        names.insert(pair.name);
        answer_names.insert(without_extension(pair.answer));
    }
    const auto is_beside_a_test = [&](std::string_view path) {
        return names.contains(without_extension(path)) || answer_names.contains(without_extension(path));
    };
    Words strays;
    std::optional<Languages> languages;
    for (const PlainFile& file : listing.files) {
        if (file.role != Role::none || !is_beside_a_test(file.path)) continue;
        if (is_one_of(extension_of(file.path), {"", "desc", "hint", "md", "pdf", "png", "o", "exe", "class"})) continue;
        if (is_one_of(extension_of(file.path), {"replay", "owners", "guess"})) continue;  // of a saved finding
        if (!languages) languages = Languages::load([](const std::string&) {});
        if (languages->of_file(file.path) == nullptr && !languages->is_header(file.path)) strays.push_back(file.path);
    }
    std::ranges::copy_if(listing.dotted_folders, std::back_inserter(strays), is_beside_a_test);
    for (const auto& [name, extras] : listing.extras) {
        if (names.contains(name) || !(extras.files || has_digit(base_name(name)))) continue;
        strays.push_back(name + (extras.files ? ".files" : ".yaml"));
    }
    if (strays.empty()) return;
    warn(
        fmt::format("{}: is not understood, and is left out{}; beside X.in, a test may have X.yaml, X.files/ and "
                    "X.expected/",
                    (root / std::ranges::min(strays, natural_less)).string(),
                    strays.size() > 1 ? ", like " + plural(strays.size() - 1, "other") : ""));
}

void add_extras(Problem& problem, const std::map<std::string, TestExtras>& extras, Tree& tree, const Warn& warn,
                const LoadOptions& options) {
    constexpr int most_warnings = 5;
    int warnings = 0;
    const Warn warn_of_first = [&](const std::string& warning) {
        if (warnings++ < most_warnings) warn(warning);
    };
    Path no_input;
    for (Test& test : problem.tests) {
        const auto found = extras.find(test.name);
        if (found == extras.end()) continue;
        const std::string base = problem.root / test.name;
        test.options = problem.options_by_place[test.name] =
            std::make_shared<const TestOptions>(with_extras(*test.options, base, found->second, tree, warn_of_first));
        if (test.answer.empty() && !test.options->has_effects() && options.require_tests && !options.answers_optional)
            throw InputError(fmt::format("{}: this test has no answer file, such as {}.out", base, test.name));
        if (!test.input.empty()) continue;
        if (no_input.empty()) {
            no_input = problem.temporary.emplace_back(std::make_shared<TempFolder>())->path() / "empty.in";
            write_file(no_input, "");
        }
        test.input = no_input;
    }
}

// "sample-1" and "example_tests", but not "sample_mean", which is a problem's name and may hold secret tests.
bool says_sample(std::string_view part) {
    std::string letters = lower_case(part);
    std::ranges::replace_if(
        letters, [](char c) { return (c & 0x80) == 0 && (c < 'a' || c > 'z'); }, ' ');
    const Words words = split_words(letters);
    const auto is_filler = [](const std::string& word) {
        return word.size() <= 1 || role_of_word(word) != Role::none ||
               is_one_of(word, {"test", "tests", "case", "cases", "testcase", "testcases", "data"});
    };
    for (const std::string_view start : {"samples", "sample", "examples", "example"}) {
        if (words.empty() || !words.front().starts_with(start)) continue;
        const std::string rest = words.front().substr(start.size());
        if ((rest.empty() || (rest.size() > 1 && is_filler(rest))) &&
            std::all_of(words.begin() + 1, words.end(), is_filler))
            return true;
    }
    return false;
}

// In "example/secret/1" the folder that says secret wins.
bool is_sample_name(std::string_view name) {
    const std::string lower = lower_case(name);
    if (contains(lower, "secret") || contains(lower, "hidden") || contains(lower, "private")) return false;
    return std::ranges::any_of(split(name, '/'), says_sample);
}

}  // namespace

bool is_named_like_a_test(const std::string& name) {
    PlainFile file{.path = name};
    classify_by_words(file);
    const std::string_view base = base_name(name);
    const bool bare_number = base.find_first_not_of("0123456789") == std::string_view::npos;
    return (file.role != Role::none || bare_number) && base != "a.out" && base != "Makefile.in";
}

bool is_compressed_test(const Path& folder, const std::string& name) {
    if (!is_one_of(extension_of(name), {"gz", "bz2", "xz", "zst", "lz", "lz4", "lzma", "z", "zip", "7z"})) return false;
    PlainFile inner{.path = std::string(without_extension(name))};
    classify_by_words(inner);
    return inner.role != Role::none && !fs::exists(folder / inner.path);
}

std::string compressed_test_fault(const Path& file) {
    return file.string() + ": this test is compressed, and cannot be run until you unpack it";
}

bool is_named_like_a_test_folder(const std::string& name) {
    const std::string word = lower_case(name);
    return is_one_of(word, {"test", "tests", "testcases", "data", "sample", "samples", "example", "examples"}) ||
           role_of_word(word) != Role::none;
}

void load_plain(Problem& problem, const Warn& warn, const LoadOptions& options) {
    Tree tree(problem.root, Tree::Links::lead_anywhere);
    PlainListing listing;
    collect_files(tree, "", options.among_other_work, listing);
    std::vector<PlainFile>& files = listing.files;
    Pairing pairing(problem.root);
    pairing.pair_up(files, classify_by_extension);
    pairing.pair_up(files, classify_by_words);
    pairing.take_tests_with_extras(files, listing.extras);
    if (options.answers_optional) pairing.take_lone_inputs(files);
    std::vector<PlainPair> pairs = pairing.finish();

    if (options.require_tests || options.answers_optional) report_not_understood(problem.root, listing, pairs, warn);
    if (options.require_tests) {
        const bool numbered = std::ranges::any_of(pairs, [](const PlainPair& pair) { return pair.name == pair.input; });
        report_unpaired(problem.root, std::move(files), numbered, warn);
        if (pairs.empty()) {
            throw InputError(problem.root.string() + ": no tests found in this folder or below it; looked for pairs " +
                             "such as 1.in with 1.ans or 1.out, input1.txt with output1.txt, and 01 with 01.a");
        }
    } else if (options.answers_optional) {
        for (const PlainFile& file : files) {
            if (is_compressed_test(problem.root, file.path)) warn(compressed_test_fault(problem.root / file.path));
            if (file.role != Role::answer || !has_digit(base_name(file.path))) continue;
            warn(fmt::format("{}: this answer has no input file", (problem.root / file.path).string()));
        }
    }
    const auto shared = std::make_shared<const TestOptions>(TestOptions{.checker_arguments = {"case_sensitive"}});
    problem.new_test_options = shared;
    problem.new_test_folder = problem.root;
    const std::string prefix = problem.root.native() + "/";
    problem.tests.reserve(pairs.size());
    for (PlainPair& pair : pairs) {
        const bool sample = is_sample_name(pair.name);
        problem.tests.push_back({std::move(pair.name), pair.input.empty() ? "" : prefix + pair.input,
                                 pair.answer.empty() ? "" : prefix + pair.answer, sample, shared});
    }
    add_extras(problem, listing.extras, tree, warn, options);
    problem.secrets.insert(problem.secrets.end(), tree.outside().begin(), tree.outside().end());
    problem.rules.clean_test_files = true;
    problem.settings = load_settings(problem.root, problem.rules, warn);
}

}  // namespace gavel
