#include "checker/explain/symptoms.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "checker/compare/last_numbers.h"
#include "checker/grade/call_verdict.h"
#include "checker/grade/effects.h"
#include "checker/grade/exception.h"
#include "checker/problem/test_extras.h"

namespace gavel {
namespace {

std::string replaced(std::string text, const RE2& pattern, const char* with) {
    RE2::GlobalReplace(&text, pattern, with);
    return text;
}

// A message without the names and values that differ from one program to the next. Quoted punctuation stays.
std::string gist_of(const std::string& message) {
    static const RE2 particular(R"(\B'[^']*\w[^']*'|"[^"]*"|`[^`']*[`']|-?\b\d\w*)", RE2::Latin1);
    return replaced(replace_all(replace_all(message, "‘", "'"), "’", "'"), particular, "_");
}

std::string_view kind_of_line(const std::string& code) {
    struct Kind {
        RE2 sign;
        std::string_view words;
    };
    static const std::array<Kind, 5> kinds{
        {{R"(\b(input\s*\(|stdin|scanf|cin\b|f?gets\b|getline|getchar|read_?[lL]ine|readFileSync|Scan(ln|f)?\())"
          R"(|\.next(Int|Long|Double|Line|Token)\b)",
          "a line that reads input"},
         {R"(^\W*(for|while)\b)", "the head of a loop"},
         {R"(^\W*(if|elif|else if|switch)\b)", "a condition"},
         {R"(\b([pP]rint(f|ln)?|puts|cout|console\.log)\b)", "a line that prints"},
         {R"(^return\b)", "a return"}}};
    const auto* const kind =
        std::ranges::find_if(kinds, [&](const Kind& each) { return RE2::PartialMatch(code, each.sign); });
    return kind != kinds.end() ? kind->words : "";
}

Words matches_of(const RE2& pattern, const std::string& text) {
    Words found;
    re2::StringPiece rest(text);
    for (std::string one; RE2::FindAndConsume(&rest, pattern, &one);) found.push_back(one);
    return found;
}

Words numbers_in(const std::string& text) {
    static const RE2 number(R"((-?\d+(?:\.\d+)?))", RE2::Latin1);
    return matches_of(number, text);
}

// Numbers, words and single signs.
Words pieces_of(const std::string& text) {
    static const RE2 piece(R"((-?\d+(?:\.\d+)?|[A-Za-z\x80-\xff]+|\S))", RE2::Latin1);
    return matches_of(piece, text);
}

bool ends_with_all(const Words& all, const Words& last) {
    return !last.empty() && all.size() >= last.size() && std::equal(last.rbegin(), last.rend(), all.rbegin());
}

std::size_t letters_in(const std::string& text) {
    return static_cast<std::size_t>(std::ranges::count_if(text, [](char c) { return std::isalpha(c & 0xFF) != 0; }));
}

// How the output holds the answer, or nothing if it does not. The first rule that makes the two equal names it.
std::string_view other_form(const std::string& got, const std::string& wanted) {
    static const RE2 last_newlines(R"(\n+$)", RE2::Latin1);
    static const RE2 line_ends(R"((?m)[ \t\r]+$|\s+\z)", RE2::Latin1);
    static const RE2 blanks(R"(\s+)", RE2::Latin1);
    static const RE2 unseen(R"([\s\x00-\x1f\x7f\xff]+)", RE2::Latin1);
    static const RE2 padding(R"(\b0+(\d)|(\.\d*[1-9])0+\b|\.0+\b)", RE2::Latin1);
    const auto equal_without = [&](const RE2& part) { return replaced(got, part, "") == replaced(wanted, part, ""); };
    if (trim(got).empty()) return "";
    if (equal_without(last_newlines)) {
        return got.size() < wanted.size() ? "Leaves out the newline at the end" : "Prints an extra newline at the end";
    }
    if (equal_without(line_ends)) return "Has other blanks at the ends of lines";
    if (equal_without(blanks)) return "Prints the right characters, with other spaces or line breaks";
    if (equal_without(unseen)) return "Prints a stray byte that is not text";
    if (pieces_of(lower_case(got)) == pieces_of(lower_case(wanted))) return "Has capitals and small letters mixed up";
    if (pieces_of(replaced(got, padding, R"(\1\2)")) == pieces_of(replaced(wanted, padding, R"(\1\2)"))) {
        return "Prints the right numbers, with more or fewer leading or trailing zeros";
    }
    if (holds_a_number(wanted) && compare_last_numbers(got, wanted, {})) return "";
    const bool holds_answer = ends_with_all(pieces_of(got), pieces_of(wanted)) ||
                              (letters_in(wanted) == 0 && ends_with_all(numbers_in(got), numbers_in(wanted)));
    return holds_answer && letters_in(got) > letters_in(wanted) ? "Prints the answer with other text, such as a prompt"
                                                                : "";
}

// Each student words a prompt in their own way, so wrong numbers are compared without it.
Words substance_of(const std::string& got, const std::string& wanted) {
    Words numbers = numbers_in(got);
    if (numbers.empty() || numbers == numbers_in(wanted)) return pieces_of(got);
    if (letters_in(wanted) > 0) return numbers;
    return pieces_of(got.substr(got.find(numbers.front())));
}

// From a little before the mark, if the text is too long to show whole.
std::string quoted_at_mark(const Excerpt& excerpt, std::size_t least_mark = 0) {
    constexpr std::size_t lead = 16;
    constexpr std::size_t shown = 40;
    const std::string_view text = excerpt.text;
    if (text.empty()) return "nothing";
    const std::size_t mark = std::min(std::max<std::size_t>(excerpt.mark.value_or(0), least_mark), text.size());
    if (mark <= lead || text.size() <= shown) return in_quotes(text, shown);
    const std::size_t blank = text.find_first_of(" \t\n", mark - lead);
    return "..." + in_quotes(text.substr(blank < mark ? blank + 1 : character_start(text, mark - lead)), shown);
}

bool is_whole(const Excerpt& excerpt) {
    return excerpt.text.size() == excerpt.file_size.count;
}

std::string brief(std::string_view message) {
    message = trim(message);
    return std::string(first_bytes(message.substr(0, message.find('\n')), 200));
}

// Of a file that the program had to leave.
Symptom file_symptom(const TestResult& result, const std::string& file, const Evidence& evidence) {
    if (lacks_file(result)) return {"Does not leave a file that the test expects", "", file};
    const std::string& got = evidence.received.text;
    const std::string& wanted = evidence.expected.text;
    if (!is_whole(evidence.received) || !is_whole(evidence.expected) || !is_text(wanted))
        return {"", result.message + got, brief(result.message)};
    return {other_form(got, wanted).empty() ? "" : "Leaves a file that has the right content in another form",
            fmt::format("file {}: {}", file, join(substance_of(got, wanted), " ")),
            fmt::format("{} holds {} in place of {}", file, quoted_at_mark(evidence.received),
                        quoted_at_mark(evidence.expected, wanted.starts_with(got) ? got.size() : 0))};
}

}  // namespace

Symptom compile_symptom(const SubmissionResult& submission, std::string_view log) {
    static const RE2 place(
        R"(^.*?\berror(?:\[\w+\]| [CT]S\d+)?: |^Error: |^\S+\([\d,]+\) (?:Error|Fatal): |^.*?(?::\d+|\+0x\w+\)): )",
        RE2::Latin1);
    static const RE2 advice(R"(; did you mean.*| \(first use in this function\)| before .*| at end of input)",
                            RE2::Latin1);
    const std::string error =
        replaced(brief(trim(log).empty() ? submission.outcome.message : first_error(log)), place, "");
    // GCC words these two kinds of warning in several ways.
    static const RE2 family(R"(\[-Werror=(?:maybe-)?(uninitialized|unused))");
    std::string key;
    if (!RE2::PartialMatch(error, family, &key)) key = gist_of(replaced(error, advice, ""));
    return {"Does not compile", key, error};
}

Symptom ending_symptom(const TestResult& result, const Fault* fault) {
    if (result.verdict == Verdict::TLE) return {result.idle ? "Waits until it is stopped" : "Runs out of time"};
    if (result.verdict == Verdict::MLE) return {"Runs out of memory"};
    if (result.verdict == Verdict::OLE) return {"Writes too much"};
    std::string message = result.message;
    if (result.evidence && !result.evidence->call.empty() && message.starts_with(result.evidence->call + ' '))
        message.erase(0, result.evidence->call.size() + 1);
    message = brief(message.substr(0, std::min(message.rfind("; exited with "), message.rfind("; aborted ("))));
    Symptom symptom{"Crashes", gist_of(message), message};
    if (message.starts_with(raised_word)) {
        const std::size_t type_end = std::min(message.find(": "), message.size());
        symptom.words = "Raises " + message.substr(raised_word.size(), type_end - raised_word.size());
        symptom.example.erase(0, type_end + 2);
    } else if (message.starts_with(panicked_word)) {
        symptom.words = "Panics";
        symptom.example.erase(0, panicked_word.size());
    } else if (constexpr std::string_view crashed = "crashed "; message.starts_with(crashed)) {
        symptom.words = "Crashes " + message.substr(crashed.size(), message.find(')') + 1 - crashed.size());
        symptom.example.clear();
    } else if (message.starts_with("exited with status")) {
        symptom.words = "Ends with the wrong exit status";
    } else if (message.starts_with(cannot_be_called)) {
        symptom.words = "Has no function that fits the call";
    }
    if (fault == nullptr) return symptom;
    if (const std::string_view kind = kind_of_line(fault->code); !kind.empty())
        symptom.words += fmt::format(" in {}", kind);
    symptom.example += fmt::format("{}at `{}`", symptom.example.empty() ? "" : ", ", first_bytes(fault->code, 80));
    return symptom;
}

Symptom output_symptom(const TestResult& result) {
    static const Evidence none;
    const Evidence& evidence = result.evidence ? *result.evidence : none;
    if (const std::string file = wrong_file_of(result); !file.empty()) return file_symptom(result, file, evidence);
    if (lacks_status(result)) return {"Ends with status 0 where the test expects another"};
    const std::string& got = evidence.received.text;
    const std::string& wanted = evidence.expected.text;
    Symptom symptom{.key = result.message, .example = brief(result.message)};
    // Only the built-in comparison sets a mark. A checker's message may be the same for any output.
    if (!evidence.received.mark) {
        symptom.key += got;
    } else if (is_whole(evidence.received) && is_whole(evidence.expected)) {
        symptom.words = other_form(got, wanted);
        symptom.example = fmt::format("prints {} in place of {}", quoted_at_mark(evidence.received),
                                      quoted_at_mark(evidence.expected, wanted.starts_with(got) ? got.size() : 0));
        symptom.key = join(substance_of(got, wanted), " ");
    }
    if (symptom.words.empty() && !result.accepted_by.empty())
        symptom.words = fmt::format("Is wrong only in presentation, which `compare: {}` accepts", result.accepted_by);
    return symptom;
}

std::string first_error(std::string_view log) {
    // The word may also be in a file's name, or in a line of source that a warning quotes.
    static const RE2 error(R"((?:^|: )(?:fatal |Fatal |Parse )?error(?:[:\[]| [CT]S\d)|^\w*Error\b|undefined ref)"
                           R"(|\.go:\d+:|^\S+\([\d,]+\) (?:Error|Fatal): |^\S+\.rb:\d+: (?:[^w]|w[^a]))",
                           RE2::Latin1);
    // GHC and OCaml go on in indented lines. GHC has a bullet before each part, and the first says what is wrong.
    static const RE2 goes_on(R"(^Error: |\.hs:\S+ error:)", RE2::Latin1);
    static const RE2 rest(R"(^((?: +[^|\s].*\n?)+))", RE2::Latin1);
    static const RE2 blanks(R"(\s+(?:\[GHC-\d+\]\s+)?)", RE2::Latin1);
    std::string_view before;
    for (const std::string_view line : split(log, '\n')) {
        // The compiler only says that the linker failed, after the linker has said why.
        const bool is_link_failure = contains(line, "ld returned") || contains(line, "linker command failed");
        if (is_link_failure && !before.empty()) return std::string(before);
        before = trim(line);
        if (!RE2::PartialMatch({line.data(), line.size()}, error)) continue;
        if (!RE2::PartialMatch({line.data(), line.size()}, goes_on)) return std::string(before);
        const std::size_t next = static_cast<std::size_t>(line.data() - log.data()) + line.size() + 1;
        std::string more;
        RE2::PartialMatch(std::string(log.substr(std::min(next, log.size()))), rest, &more);
        constexpr std::string_view bullet = "•";
        if (trim(more).starts_with(bullet)) more.erase(0, more.find(bullet) + bullet.size());
        more.resize(std::min(more.find(bullet), more.size()));
        return std::string(trim(replaced(fmt::format("{} {}", line, more), blanks, " ")));
    }
    return std::string(trim(log).substr(0, trim(log).find('\n')));
}

}  // namespace gavel
