#include "checker/call/comparison.h"
#include "checker/call/wire.h"
#include "checker/support/error.h"
#include "tests/fuzz/fuzz.h"

namespace gavel::fuzz {
namespace {

void try_value(const Value& value) {
    const std::string wire = wire_text(value);
    std::string_view rest = wire;
    require(wire_text(take_wire_value(rest)) == wire && rest.empty(), "a value crosses the wire unchanged");
    require(wire_text(read_value(python_text(value))) == wire, "a literal is read as it was written");
    require(!compare_values(read_value(stored_text(value)), value), "a stored value equals itself");
    require(!compare_values(value, value, {}, true), "a value equals itself in any order");
}

template <typename Read>
auto if_accepted(const Read& read) -> std::optional<decltype(read())> {
    try {
        return read();
    } catch (const InputError&) {
        return std::nullopt;
    }
}

}  // namespace

// A signature, a NUL and a test's input; or else a value, or a reply.
void try_input(std::string_view bytes) {
    const Reply reply = read_reply(bytes);
    require(reply.size <= bytes.size(), "a reply lies within its bytes");
    require(!shown(reply.value).empty(), "any result can be shown");
    compare_values(reply.value, reply.value, {}, true);
    if (const auto value = if_accepted([&] { return read_value(bytes); })) try_value(*value);

    const std::size_t end = bytes.find('\0');
    auto signature = if_accepted([&] { return parse_signature(bytes.substr(0, end)); });
    if (!signature) return;
    require(to_string(parse_signature(to_string(*signature))) == to_string(*signature), "a signature is read again");
    signature->prelude = bytes;
    const auto call = if_accepted([&] { return read_call(bytes.substr(end + 1), *signature); });
    if (!call || !signature->other_names.empty()) return;
    const std::string stored = arguments_text(call->arguments);
    require(arguments_text(read_arguments(stored, *signature)) == stored, "stored arguments are read again");
}

}  // namespace gavel::fuzz
