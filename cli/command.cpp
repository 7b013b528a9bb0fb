#include "cli/command.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/errors.hpp>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "checker/support/error.h"
#include "cli/console.h"

namespace gavel::cli {
namespace {

namespace po = boost::program_options;

template <typename Parse>
auto parse_flag(const Arguments& arguments, std::string_view flag, Parse parse) -> std::optional<decltype(parse(""))> {
    const auto text = arguments.text(flag);
    if (!text) return std::nullopt;
    return in_context(fmt::format("--{}", flag), [&] { return parse(*text); });
}

// Boost takes the next word for a value only if it does not look like a flag, but "--compile-flags -g" is common.
Words glue_values(const Command& command, const Words& words) {
    Words glued;
    bool flags_ended = false;
    for (std::size_t at = 0; at < words.size(); ++at) {
        glued.push_back(words[at]);
        flags_ended = flags_ended || words[at] == "--";
        const auto is_this = [&](const Flag& flag) { return flag.value == "FLAGS" && words[at] == "--" + flag.name; };
        if (!flags_ended && at + 1 < words.size() && std::ranges::any_of(command.flags, is_this)) {
            glued.back() += "= " + words[++at];
        }
    }
    return glued;
}

std::vector<po::option> tokenise(const Command& command, const Words& words) {
    po::options_description known;
    Words names;
    for (const Flag& flag : command.flags) {
        const std::string name = flag.letter != 0 ? flag.name + ',' + flag.letter : flag.name;
        if (flag.value.empty()) {
            known.add_options()(name.c_str(), "");
        } else {
            known.add_options()(name.c_str(), po::value<std::string>(), "");
        }
        names.push_back("--" + flag.name);
    }
    try {
        // An abbreviation that works today would break when a later version adds a flag.
        const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
        return po::command_line_parser(glue_values(command, words)).options(known).style(style).run().options;
    } catch (const po::unknown_option& error) {
        const std::string word = error.get_option_name().substr(0, error.get_option_name().find('='));
        const std::string hint = suggestion(word, names);
        throw InputError(fmt::format("{} has no flag {}{}", command.name, printable_line(word),
                                     hint.empty() ? fmt::format("; see gavel {} --help", command.name) : hint));
    } catch (const po::error& error) {
        throw InputError(error.what());
    }
}

void check_value(const Flag& flag, const std::string& value) {
    if (flag.value.empty()) return;
    if (value.empty() || (value.starts_with("--") && flag.value != "FLAGS")) {
        throw InputError(fmt::format("--{} needs a value: --{} {}", flag.name, flag.name, flag.value));
    }
    if (!contains(flag.value, "|")) return;
    const auto parts = split(flag.value, '|');
    const Words choices(parts.begin(), parts.end());
    if (std::ranges::find(choices, value) != choices.end()) return;
    throw InputError(fmt::format("--{}: {} is not one of {}{}", flag.name, in_quotes(value), join(choices, ", "),
                                 suggestion(value, choices)));
}

void check_operand_count(const Command& command, const Words& operands) {
    if (operands.size() >= command.least_operands && operands.size() <= command.most_operands) return;
    const std::string fault = operands.size() < command.least_operands
                                  ? "an argument is missing"
                                  : in_quotes(operands[command.most_operands]) + " is one argument too many";
    const std::string usage = "gavel " + command.name + ' ';
    throw InputError(fmt::format("{}; usage: {}{}", fault, usage, join(command.usages, ", or " + usage)));
}

}  // namespace

Flags operator+(Flags first, const Flags& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

std::optional<std::string> Arguments::text(std::string_view flag) const {
    const auto found = flags.find(flag);
    return found != flags.end() ? std::optional(found->second.back()) : std::nullopt;
}

Words Arguments::all(std::string_view flag) const {
    const auto found = flags.find(flag);
    return found != flags.end() ? found->second : Words{};
}

std::optional<std::uint64_t> Arguments::count(std::string_view flag, std::uint64_t least, std::uint64_t most) const {
    return parse_flag(*this, flag, [&](std::string_view text) { return parse_count(text, least, most); });
}

std::optional<Duration> Arguments::duration(std::string_view flag) const {
    return parse_flag(*this, flag, parse_duration);
}

std::optional<Bytes> Arguments::size(std::string_view flag) const {
    return parse_flag(*this, flag, parse_size);
}

std::optional<Words> Arguments::words(std::string_view flag) const {
    if (!has(flag)) return std::nullopt;
    return in_context(fmt::format("--{}", flag), [&] { return split_words(join(all(flag), " ")); });
}

Arguments parse_arguments(const Command& command, const Words& words) {
    Arguments arguments;
    for (const po::option& option : tokenise(command, words)) {
        const std::string value = option.value.empty() ? "" : option.value.front();
        if (option.position_key >= 0) {
            arguments.operands.push_back(value);
            continue;
        }
        const Flag& flag = *std::ranges::find(command.flags, option.string_key, &Flag::name);
        check_value(flag, value);
        Words& values = arguments.flags[flag.name];
        if (!flag.repeatable && !values.empty()) {
            // No error, so that an alias can be overridden.
            if (values.back() != value) {
                warn(fmt::format("--{} is given more than once; {} replaces {}", flag.name, in_quotes(trim(value)),
                                 in_quotes(trim(values.back()))));
            }
            values.clear();
        }
        values.push_back(value);
    }
    if (!arguments.has("help")) check_operand_count(command, arguments.operands);
    return arguments;
}

}  // namespace gavel::cli
