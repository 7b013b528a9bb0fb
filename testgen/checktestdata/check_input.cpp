#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <map>

#include "checker/support/error.h"
#include "testgen/checktestdata/evaluator.h"
#include "testgen/spec/reader.h"

namespace gavel::ctd {
namespace {

class ScriptRun {
public:
    ScriptRun(const Script& script, std::string_view input, const RunLimits& limits, OnNumber on_number)
        : script_(script),
          input_(input),
          on_number_(std::move(on_number)),
          evaluator_(script, limits),
          command_(&script.commands.front()) {}

    std::optional<std::string> check() {
        try {
            run(script_.commands);
            return std::nullopt;
        } catch (const Mismatch& error) {
            return described(error.what());
        } catch (const OverLimit& error) {
            throw JudgeError("the script broke a limit at the input's " + described(error.what()));
        }
    }

private:
    std::string described(std::string_view cause) const {
        return spec::Fault::at(input_, place_,
                               fmt::format("{} ({}:{}: {})", cause, script_.file, command_->line, command_->text))
            .describe();
    }

    std::string_view rest() const { return input_.substr(at_); }
    std::string_view taken() const { return input_.substr(place_, at_ - place_); }
    char next() const { return at_ < input_.size() ? input_[at_] : '\0'; }

    bool accept(char letter) {
        if (next() != letter) return false;
        ++at_;
        return true;
    }

    [[noreturn]] void fail_expecting(std::string_view what) const {
        const std::string_view found = input_.substr(place_);
        const std::string seen = found.empty()      ? "the input ends"
                                 : found[0] == '\n' ? "the line ends"
                                                    : "found " + in_quotes(found.substr(0, found.find('\n')), 30);
        throw Mismatch(fmt::format("expected {}, but {}", what, seen));
    }

    // How many there are.
    std::size_t digits() {
        const std::size_t start = at_;
        while (next() >= '0' && next() <= '9') ++at_;
        return at_ - start;
    }

    std::size_t plain_digits(std::string_view what) {
        const char first = next();
        const std::size_t count = digits();
        if (count == 0) fail_expecting(what);
        if (count > 1 && first == '0') throw Mismatch(in_quotes(taken()) + " has a leading zero");
        return count;
    }

    // No value means a number beyond any bound.
    void keep_number(const Command& command, std::optional<Value> number) {
        const Value low = evaluator_.value(command.arguments[0]);
        const Value high = evaluator_.value(command.arguments[1]);
        for (const Value* const bound : {&low, &high}) {
            if (command.verb == Verb::integer && !is_integer(*bound))
                throw Mismatch("the bounds of INT must be integers, such as 10^9 and not 1e9");
        }
        if (!number || compare(Op::less, *number, low) || compare(Op::greater, *number, high)) {
            throw Mismatch(fmt::format("{}{} is not in {}..{}", taken().substr(0, 60), taken().size() > 60 ? "..." : "",
                                       shown(low), shown(high)));
        }
        evaluator_.spend(bytes_in(*number));
        if (on_number_) on_number_(command, *number);
        if (command.target) evaluator_.assign(*command.target, std::move(*number));
    }

    void integer(const Command& command) {
        accept('-');
        plain_digits("an integer");
        if (taken() == "-0") throw Mismatch("-0 must be written 0");
        keep_number(command, read_integer(taken()));
    }

    long count_in(const Expression& expression, long most, std::string_view what) {
        const Value value = evaluator_.value(expression);
        const long* const count = std::get_if<long>(&value);
        if (count == nullptr || *count < 0 || *count > most) {
            throw Mismatch(fmt::format("{} must be an integer from 0 to {}, but is {}", what, most, shown(value)));
        }
        return *count;
    }

    void real(const Command& command) {
        accept('-');
        const bool starts_with_zero = next() == '0';
        const std::size_t whole_digits = plain_digits("a number");
        const bool has_point = accept('.');
        const auto decimals = static_cast<long>(digits());
        if (has_point && decimals == 0) fail_expecting("a digit after the point");
        const bool has_exponent = command.notation != Notation::fixed && (accept('e') || accept('E'));
        if (!has_exponent && command.notation == Notation::scientific) fail_expecting("a number with an exponent");
        if (has_exponent) {
            if (!accept('-')) accept('+');
            plain_digits("digits in the exponent");
        }
        if (command.arguments.size() == 4) {
            const long least = count_in(command.arguments[2], INT_MAX, "the least number of decimals");
            const long most = count_in(command.arguments[3], INT_MAX, "the greatest number of decimals");
            if (has_exponent && (starts_with_zero || whole_digits != 1 || !has_point)) {
                throw Mismatch(in_quotes(taken()) +
                               " has an exponent, so it must start with one digit from 1 to 9 and a point");
            }
            if (decimals < least || decimals > most) {
                throw Mismatch(fmt::format("{} has {}, and not {}..{}", in_quotes(taken()),
                                           plural(static_cast<std::size_t>(decimals), "decimal"), least, most));
            }
        }
        keep_number(command, read_real(taken()));
    }

    void text(std::string_view expected) {
        if (!rest().starts_with(expected))
            fail_expecting(expected == " "    ? "a space"
                           : expected == "\n" ? "the end of the line"
                                              : in_quotes(expected));
        at_ += expected.size();
    }

    const Regex& regex_for(const Command& command) {
        if (command.regex) return *command.regex;
        const Value pattern = evaluator_.value(command.arguments.front());
        if (regexes_.size() > 16) regexes_.clear();
        return regexes_.try_emplace(string_of(pattern), string_of(pattern)).first->second;
    }

    void regex(const Command& command) {
        const std::optional<std::size_t> length = regex_for(command).match(rest());
        evaluator_.spend(rest().size());  // it may have looked that far
        if (!length) fail_expecting("a match of the regex");
        at_ += *length;
        if (command.target) evaluator_.assign(*command.target, std::string(taken()));
    }

    void assertion(const Expression& test) {
        if (evaluator_.holds(test, rest())) return;
        place_ = last_value_;
        const Words facts = evaluator_.evidence(test);
        throw Mismatch("the assertion fails" + (facts.empty() ? "" : ", with " + join(facts, ", ")));
    }

    void loop(const Command& command) {
        if (command.target) evaluator_.assign(*command.target, 0L);
        const Expression& heading = command.arguments.front();
        const bool is_counted = command.verb == Verb::repeat;
        const long count = is_counted ? count_in(heading, UINT32_MAX, "the count") : 0;
        for (long round = 0; is_counted ? round < count : evaluator_.holds(heading, rest()); ++round) {
            const std::pair before{at_, evaluator_.changes()};
            if (round > 0) run(command.separator);
            run(command.body);
            begin(command);
            if (command.target) evaluator_.assign(*command.target, round + 1);
            if (round == 0 || before != std::pair{at_, evaluator_.changes()}) continue;
            if (is_counted) return;  // the other rounds would be the same
            throw OverLimit("the loop never ends, as a round reads nothing and sets nothing");
        }
    }

    void begin(const Command& command) {
        command_ = &command;
        place_ = at_;
        evaluator_.spend(0);
    }

    void carry_out(const Command& command) {
        const std::vector<Expression>& arguments = command.arguments;
        if (command.verb >= Verb::integer && command.verb <= Verb::regex) last_value_ = at_;
        switch (command.verb) {
            case Verb::space:
                return text(" ");
            case Verb::newline:
                return text("\n");
            case Verb::integer:
                return integer(command);
            case Verb::real:
                return real(command);
            case Verb::string:
                return text(string_of(evaluator_.value(arguments.front())));
            case Verb::regex:
                return regex(command);
            case Verb::end_of_file:
                if (next() == '\n') throw Mismatch("expected the end of the input, but found one more line end");
                if (at_ < input_.size()) fail_expecting("the end of the input");
                return;
            case Verb::assertion:
                return assertion(arguments.front());
            case Verb::set:
                for (std::size_t at = 0; at < arguments.size(); at += 2)
                    evaluator_.assign(arguments[at], evaluator_.value(arguments[at + 1]));
                return;
            case Verb::unset:
                for (const Expression& name : arguments) evaluator_.unset(name.variable);
                return;
            case Verb::repeat:
            case Verb::repeat_while:
                return loop(command);
            case Verb::branch:
                return run(evaluator_.holds(arguments.front(), rest()) ? command.body : command.otherwise);
        }
    }

    void run(const std::vector<Command>& commands) {
        for (const Command& command : commands) {
            begin(command);
            carry_out(command);
        }
    }

    const Script& script_;
    std::string_view input_;
    OnNumber on_number_;
    Evaluator evaluator_;
    std::map<std::string, Regex> regexes_;  // those that come from variables
    const Command* command_;
    std::size_t at_ = 0;
    std::size_t place_ = 0;       // where the command began to read
    std::size_t last_value_ = 0;  // where an assertion is reported
};

}  // namespace

std::optional<std::string> check_input(const Script& script, std::string_view input, const RunLimits& limits) {
    return check_input(script, input, limits, {});
}

std::optional<std::string> check_input(const Script& script, std::string_view input, const RunLimits& limits,
                                       const OnNumber& on_number) {
    return ScriptRun(script, input, limits, on_number).check();
}

}  // namespace gavel::ctd
