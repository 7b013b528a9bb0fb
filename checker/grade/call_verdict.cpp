#include "checker/grade/call_verdict.h"

#include <fmt/core.h>

#include "checker/call/comparison.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

// A program wrote it, so it may be anything.
std::string reported(std::string_view text) {
    return printable_line(first_bytes(trim(text), 300));
}

}  // namespace

bool says_no_call_fits(std::string_view message) {
    const auto gives = [&](std::string_view cause) {
        return contains(message, fmt::format("{}: {}", cannot_be_called, cause));
    };
    return gives(no_such_function) || gives(wrong_argument_count);
}

CallVerdict judge_reply(Reply reply, const Signature& signature) {
    switch (reply.kind) {
        case Reply::Kind::missing:
            return {Verdict::RTE, "ended the program, and did not return"};
        case Reply::Kind::raised:
            return {Verdict::RTE, fmt::format("raised {}{}{}", reported(reply.type), reply.message.empty() ? "" : ": ",
                                              reported(reply.message))};
        case Reply::Kind::unusable:
            return {Verdict::RTE, fmt::format("{}: {}", cannot_be_called, reported(reply.message))};
        case Reply::Kind::malformed:
            return {Verdict::WA, "returned, but " + reported(reply.message)};
        case Reply::Kind::returned:
            break;
    }
    if (const auto at = signature.result_argument) {
        if (*at >= reply.arguments.size()) return {Verdict::WA, "returned, but its arguments did not come back"};
        reply.value = std::move(reply.arguments[*at]);
    }
    CallVerdict judged{.result = std::move(reply.value)};
    if (!is_data(*judged.result)) {
        judged.verdict = Verdict::WA;
        judged.message = result_in_words(*judged.result, signature) + ", which is not plain data and equals nothing";
    }
    return judged;
}

std::string result_in_words(const Value& result, const Signature& signature) {
    if (!signature.result_argument) return "returned " + shown(result);
    return fmt::format("left {} as {}", signature.parameters[*signature.result_argument].name, shown(result));
}

std::optional<std::string> wrong_result(const Value& result, const Value& expected, const Signature& signature,
                                        const Words& flags, bool printed) {
    const CompareOptions options = parse_compare_flags(flags, true);
    const bool any_order = options.mode == CompareMode::any_order;
    std::optional<std::string> parting = compare_values(result, expected, options, any_order);
    if (!parting) return std::nullopt;
    try {
        // A tree may be given as a list with or without its last nulls.
        if (!compare_values(fitted(result, signature.result), expected, options, any_order)) return {};
    } catch (const InputError&) {  // the message shows what it is
    }
    if (printed && result.kind == Value::Kind::none && !signature.result_argument)
        return fmt::format("{}; expected {}", only_prints, shown(expected));
    return fmt::format("{}, expected {}{}{}", result_in_words(result, signature), shown(expected),
                       parting->empty() ? "" : ": ", *parting);
}

}  // namespace gavel
