#include <fmt/core.h>

#include "checker/support/installation.h"
#include "cli/command_table.h"
#include "cli/help.h"
#include "cli/manual/manual.h"

namespace gavel::cli {
namespace {

// One line of text, which roff takes for nothing else.
std::string roff(std::string_view text) {
    std::string escaped = replace_all(std::string(text), "\\", "\\e");
    escaped = replace_all(replace_all(std::move(escaped), "-", "\\-"), "'", "\\(aq");
    return "\\&" + escaped + '\n';
}

std::string command_section(const Command& command) {
    std::string text = ".SS " + command.name + '\n';
    for (const std::string& usage : command.usages)
        text += ".B " + roff(fmt::format("gavel {} {}", command.name, usage)) + ".br\n";
    text += roff(command.summary);
    for (const std::string_view paragraph : split(command.details, '\n')) {
        if (!paragraph.empty()) text += ".PP\n" + roff(paragraph);
    }
    for (const Flag& flag : command.flags) text += ".TP\n.B " + roff(flag_synopsis(flag)) + roff(flag.help);
    text += ".PP\nFor example:\n.RS\n.nf\n";
    for (const std::string& example : command.examples) text += roff(example);
    return text + ".fi\n.RE\n";
}

constexpr std::string_view opening_sections = R"(.SH NAME
gavel \- generate test data, grade submissions and stress-test solutions
.SH SYNOPSIS
.B gavel
.I COMMAND
.RI [ ARGUMENTS ]
.SH DESCRIPTION
Gavel is a judge for programming problems.
A PROBLEM is a folder of tests, a Kattis or Polygon package, a zip of one of those, or a bundled name:
.B puzzle
or
.BR swapgame .
A PROGRAM is a source file or an executable.
Programs are built and run in a sandbox that needs no root.
A bare number is seconds for a time and MiB for a size, and MB means MiB.
.SH COMMANDS
)";

constexpr std::string_view closing_sections = R"(.SH VERDICTS
AC accepted, WA wrong answer, TLE time limit, MLE memory limit, OLE output limit, RTE run-time error,
CE compile error, and JE for a fault on the judge's side.
.SH EXIT STATUS
.TP
.B 0
All passed.
.TP
.B 1
A submission, comparison or package failed its check.
.TP
.B 2
Bad usage or unreadable input.
.TP
.B 3
The judge's own side failed: sandbox, toolchain, checker, generator or reference.
.TP
.B 130
Interrupted.
.SH ENVIRONMENT
.TP
.B XDG_CACHE_HOME
Builds, stored results and checkpoints are kept in gavel/ under it (default ~/.cache).
.TP
.B XDG_CONFIG_HOME
gavel/languages.yaml under it (default ~/.config) changes and adds languages.
.TP
.B NO_COLOR
Turns colour off.
.SH SEE ALSO
The pages in share/doc/gavel of the installation.
)";

}  // namespace

std::string manual_page() {
    std::string page = fmt::format(".TH GAVEL 1 \"\" \"Gavel {}\" \"User Commands\"\n{}", version(), opening_sections);
    for (const Command& command : command_table()) page += command_section(command);
    return page.append(closing_sections);
}

}  // namespace gavel::cli
