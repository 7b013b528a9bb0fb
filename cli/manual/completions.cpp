#include <fmt/core.h>

#include "checker/support/installation.h"
#include "cli/command_table.h"
#include "cli/manual/manual.h"

namespace gavel::cli {
namespace {

bool takes_a_path(const Flag& flag) {
    return flag.value.starts_with('F') ? flag.value != "FLAGS" : flag.value == "PROGRAM" || flag.value == "DIR";
}

std::string choices_of(const Flag& flag) {
    return contains(flag.value, "|") ? replace_all(flag.value, "|", " ") : "";
}

// The bundled problems, if the command's first operand can be one.
std::string problems_for(const Command& command) {
    Words names;
    if (!command.usages.front().starts_with("PROBLEM")) return "";
    for (const Path& folder : list_folder(data_folder() / "problems")) {
        if (fs::is_directory(folder)) names.push_back(folder.filename());
    }
    return join(names, " ");
}

std::string zsh_flag(const Flag& flag) {
    std::string help;
    for (const char c : flag.help) help.append(contains("\\[]:", {&c, 1}) ? "\\" : "") += c;
    const std::string choices = choices_of(flag);
    const std::string action = !choices.empty() ? '(' + choices + ')' : takes_a_path(flag) ? "_files" : " ";
    const std::string value = flag.value.empty() ? "" : fmt::format(":{}:{}", flag.name, action);
    return shell_quote(fmt::format("--{}{}[{}]{}", flag.name, flag.value.empty() ? "" : "=", help, value));
}

}  // namespace

std::string bash_completion() {
    Words names;
    std::string arms;
    for (const Command& command : command_table()) {
        names.push_back(command.name);
        Words flags;
        for (const Flag& flag : command.flags) {
            flags.push_back("--" + flag.name);
            if (flag.value.empty()) continue;
            arms += fmt::format("        '{} --{}') {} ;;\n", command.name, flag.name,
                                takes_a_path(flag) ? "" : fmt::format("words='{}'; files=", choices_of(flag)));
        }
        const std::string problems = problems_for(command);
        arms += fmt::format("        '{0} {0}') flags='{1}'; words='{2}' ;;\n        '{0} '*) flags='{1}' ;;\n",
                            command.name, join(flags, " "), problems);
    }
    return fmt::format(R"(# shellcheck shell=bash
_gavel() {{
    local current=${{COMP_WORDS[COMP_CWORD]}} flags='' words='' files=yes
    case "${{COMP_WORDS[1]}} ${{COMP_WORDS[COMP_CWORD - 1]}}" in
{}    esac
    if ((COMP_CWORD == 1)); then words='{}'; flags='--help --version'; files=; fi
    if [[ $current == -* ]]; then words=$flags; files=; fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current"; [[ -z $files ]] || compgen -f -- "$current")
}}
complete -o filenames -F _gavel gavel
)",
                       arms, join(names, " "));
}

std::string zsh_completion() {
    std::string names;
    std::string arms;
    for (const Command& command : command_table()) {
        names += fmt::format("        {}\n", shell_quote(command.name + ':' + command.summary));
        arms += fmt::format("    {}) _arguments -S", command.name);
        for (const Flag& flag : command.flags) arms += " \\\n        " + zsh_flag(flag);
        if (const std::string problems = problems_for(command); !problems.empty()) {
            arms += fmt::format(" \\\n        '1:problem:{{compadd {}; _files}}'", problems);
        }
        arms += command.most_operands > 0 ? " \\\n        '*:file:_files' ;;\n" : " ;;\n";
    }
    return fmt::format(R"(#compdef gavel
if ((CURRENT == 2)); then
    local -a commands=(
{}    )
    _describe command commands
    return
fi
shift words
((CURRENT--))
case $words[1] in
{}esac
)",
                       names, arms);
}

}  // namespace gavel::cli
