#include "testgen/cost/counter.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>
#include <string_view>
#include <utility>

#include "checker/call/value.h"
#include "checker/grade/build_submission.h"
#include "testgen/cost/sites.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"

namespace gavel {
namespace embedded {
extern const std::string_view c_counters, python_counters;
}
namespace {

constexpr std::size_t most_marks = 4000;  // the counts must fit in the end of standard error that is kept

struct CountingSource {
    JudgingRules rules;
    SourceFiles source;
    std::vector<std::size_t> lines;  // by mark
};

// The file that the user named, or else the largest, which is where the mistakes would be.
std::size_t file_to_mark(const SourceFiles& source, const Languages& languages) {
    const auto weight = [&](const NamedFile& file) -> std::size_t {
        if (Path(source.name).filename() == file.name) return SIZE_MAX;
        return languages.of_file(file.name) != nullptr ? file.content.size() : 0;
    };
    return static_cast<std::size_t>(std::ranges::max_element(source.files, {}, weight) - source.files.begin());
}

// Puts a counter before each statement, and returns their lines.
std::vector<std::size_t> mark_statements(std::string& text, Syntax syntax) {
    std::vector<Site> sites = sites_of(SourceTokens(syntax, text));
    std::erase_if(sites, [](const Site& site) { return site.kind != Site::Kind::statement; });
    sites.resize(std::min(sites.size(), most_marks));
    if (sites.empty()) return {};
    // A precompiled header is used only if no code comes before it.
    const std::size_t header = text.rfind("bits/stdc++.h", sites.front().begin);
    std::size_t copied = text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
    if (header != std::string::npos) copied = std::min(text.find('\n', header) + 1, sites.front().begin);
    std::string marked = text.substr(0, copied) + R"(extern unsigned gavel_marks[];
#define GAVEL_MARK(n) { ++gavel_marks[n]; __asm__(".pushsection gavel_kept, \"a\"; .short " #n "; .popsection"); }
)";
    const std::string_view guard = syntax == Syntax::cpp ? "if (!__builtin_is_constant_evaluated()) " : "";
    std::vector<std::size_t> lines;
    std::size_t line = 1;
    std::size_t counted = 0;
    for (const Site& site : sites) {
        for (; counted < site.begin; ++counted) line += text[counted] == '\n' ? 1 : 0;
        marked += fmt::format("{}{{ {}GAVEL_MARK({}) {} }}", text.substr(copied, site.begin - copied), guard,
                              lines.size(), text.substr(site.begin, site.end - site.begin));
        copied = site.end;
        lines.push_back(line);
    }
    text = marked + text.substr(copied);
    return lines;
}

void add_c_counters(CountingSource& counting, const Languages& languages) {
    SourceFiles& source = counting.source;
    const auto stated = counting.rules.compile_flags.find(source.language);
    // Any flag turns these off, and a static program starts much sooner.
    if (source.flags.empty() && (stated == counting.rules.compile_flags.end() || stated->second.empty()))
        source.flags = languages.named(source.language).optional_flags;
    source.flags.insert(source.flags.end(), {"-w", "-fsanitize-coverage=trace-pc",
                                             "-Wl,--wrap=memmove,--wrap=memcpy,--wrap=memset,--wrap=strlen"});
    source.files.push_back({"gavel_counters." + source.language,
                            fmt::format("#define GAVEL_MARKS {}\n{}", counting.lines.size(), embedded::c_counters)});
}

void add_python_counters(CountingSource& counting, const NamedFile& main_file) {
    SourceFiles& source = counting.source;
    source.language = "python3";  // PyPy runs the same lines
    counting.lines.resize(std::min(split(main_file.content, '\n').size(), most_marks));
    std::iota(counting.lines.begin(), counting.lines.end(), 1);
    const bool has_threads = contains(main_file.content, "threading");
    counting.rules.python_preamble +=
        fmt::format("\n__import__('gavel_counters').start({}, {}, {:d})\n",
                    python_text(Value::of_string(main_file.name)), counting.lines.size(), has_threads);
    source.files.push_back({"gavel_counters.py", std::string(embedded::python_counters)});
}

std::optional<Counts> counts_in(std::string_view errors) {
    constexpr std::string_view opening = "\ngavel-counts ";
    const std::size_t start = errors.rfind(opening);
    if (start == std::string_view::npos) return std::nullopt;
    const std::string_view rest = errors.substr(start + opening.size());
    const std::vector<std::string_view> words = split(rest.substr(0, rest.find('\n')), ' ');
    if (words.size() != 3) return std::nullopt;
    Counts counts{.capped = words[1] == "1", .branches = std::string(words[2])};
    std::from_chars(words[0].data(), words[0].data() + words[0].size(), counts.work);
    return counts;
}

}  // namespace

std::unique_ptr<const Counter> Counter::build(Engine& engine, const JudgingRules& rules, const SourceFiles& source) {
    const std::optional<Syntax> syntax = syntax_of(source.language);
    if (!syntax || (syntax != Syntax::python && !is_c_or_cpp(source.language)) || rules.asserts()) return nullptr;
    const std::size_t file = file_to_mark(source, engine.languages);
    CountingSource plain{without_checkers(rules), source};
    plain.source.origins.clear();
    plain.rules.sanitize = false;
    plain.rules.code_limit.reset();
    plain.rules.allowed_languages.clear();
    if (plain.rules.function) plain.rules.function->one_process = false;  // the counts come at its end
    // Marks rest on a rough reading of the source. Without them, only the lines are unknown.
    for (const bool with_marks : {true, false}) {
        CountingSource counting = plain;
        if (syntax == Syntax::python) {
            add_python_counters(counting, source.files[file]);
        } else {
            if (with_marks) counting.lines = mark_statements(counting.source.files[file].content, *syntax);
            add_c_counters(counting, engine.languages);
        }
        try {
            if (Build built = build_submission(engine, counting.rules, counting.source); built.program) {
                return std::unique_ptr<const Counter>(new Counter(engine, counting.rules, std::move(*built.program),
                                                                  source.files[file], std::move(counting.lines)));
            }
        } catch (const std::runtime_error&) {
            break;
        }
    }
    return nullptr;
}

Counter::Counter(Engine& engine, const JudgingRules& rules, Program program, NamedFile main_file,
                 std::vector<std::size_t> lines)
    : judge_(engine, rules),
      program_(std::move(program)),
      limits_(limits_for(rules, program_.language)),
      main_file_(std::move(main_file)),
      lines_(std::move(lines)) {
    limits_.cpu *= 3;
    limits_.output = making_limits.output;
    limits_.reruns = false;
}

std::optional<Counts> Counter::count(const Case& test, std::uint64_t most_work) const {
    Program program = program_;
    program.environment.push_back(fmt::format("GAVEL_MOST_WORK={}", most_work));
    Case unanswered = test;
    unanswered.answered = false;
    std::string errors;
    const TestResult result = judge_.judge(program, limits_, unanswered, nullptr, &errors);
    std::optional<Counts> counts = counts_in(errors);
    if (!counts || counts->branches.size() < lines_.size()) return std::nullopt;
    counts->cpu = result.cpu;
    return counts->capped || result.verdict == Verdict::AC || result.verdict == Verdict::WA ? counts : std::nullopt;
}

std::uint64_t Counter::work_per_second() const {
    return is_c_or_cpp(program_.language) ? 500'000'000 : 20'000'000;
}

std::optional<std::size_t> Counter::line_of(std::size_t branch) const {
    return branch < lines_.size() ? std::optional(lines_[branch]) : std::nullopt;
}

}  // namespace gavel
