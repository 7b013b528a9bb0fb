#include "checker/grade/exception.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <array>
#include <csignal>
#include <optional>

#include "checker/support/text.h"

namespace gavel {
namespace {

std::optional<std::string> uncaught_exception(std::string_view errors) {
    // Each gives a type, which a panic has not, and a text.
    static const std::array<RE2, 12> forms{{
        {R"((?m)^  File ".*\n(?: .*\n)*([A-Za-z_][\w.<>]*)(?:: (.*))?$)", RE2::Latin1},
        {R"(Exception in thread "[^"\n]*" (?:java\.(?:[a-z]+\.)+)?([\w.$]+)(?:: (.*))?)", RE2::Latin1},
        {R"(terminate called after throwing an instance of '(.*)'(?:\n  what\(\): +(.*))?)", RE2::Latin1},
        {R"((?m)^(\w*(?:Error|Exception))(?: \[\w+\])?(?:: (.*))?\n(?:.*\n){0,8}?    at )", RE2::Latin1},
        {R"(thread '.*'(?: \(\d+\))? panicked at ()[^'\n]*:\n(.*))", RE2::Latin1},
        {R"((?m)thread '.*' panicked at '()(.*?)(?:', \S+:\d+)?$)", RE2::Latin1},  // before Rust 1.73
        {R"((?m)^(?:panic|fatal error): ()(.*)\n(?:.*\n){0,8}?(?:goroutine \d|runtime stack:))", RE2::Latin1},
        // C#, Pascal, OCaml, PHP, and Ruby, which gives the text first.
        {R"(FATAL UNHANDLED EXCEPTION: (?:System\.(?:\w+\.)*)?([\w.+]+)(?:: (.*))?)", RE2::Latin1},
        {R"(An unhandled exception occurred at \$\w+:\n(\w+): (.*))", RE2::Latin1},
        {R"re((?m)^Fatal error: exception (?:Stdlib\.)?([\w.]+)(?:\("?(.*?)"?\))?$)re", RE2::Latin1},
        {R"((?m)^Fatal error: Uncaught ([\w\\]+)(?:: (.*?))? in \S+:\d+$)", RE2::Latin1},
        {R"((?m)^\S+:\d+:in [`'].*?': (?P<text>.*) \(([A-Z][\w:]*)\)$)", RE2::Latin1},
    }};
    for (const RE2& form : forms) {
        re2::StringPiece rest(errors.data(), errors.size());
        std::string type;
        std::string text;
        bool found = false;
        // Python lists the exceptions that led to the fatal one before it.
        while (RE2::FindAndConsume(&rest, form, &type, &text)) found = true;
        if (!found) continue;
        if (!form.NamedCapturingGroups().empty()) std::swap(type, text);
        text = printable_line(first_bytes(trim(text), 200));
        if (type.empty()) return std::string(panicked_word) + text;
        return fmt::format("{}{}{}{}", raised_word, printable_line(first_bytes(type, 100)), text.empty() ? "" : ": ",
                           text);
    }
    return {};
}

}  // namespace

std::string describe_with_exception(const RunResult& run, const Limits& limits) {
    const bool aborted = run.ending == Ending::signalled && run.code == SIGABRT;
    const auto exception = aborted || run.ending == Ending::exited ? uncaught_exception(run.errors) : std::nullopt;
    if (!exception) return describe(run, limits);
    // The words for an abort only guess at its cause.
    return *exception + "; " + (aborted && run.refusal == Refusal::none ? "aborted (SIGABRT)" : describe(run, limits));
}

}  // namespace gavel
