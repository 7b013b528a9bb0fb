#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "checker/call/reader.h"

// How values travel to a driver on descriptor 3, and back on descriptor 4. Each token ends with one space:
//
//   n   b0 b1   i<decimal>   f<decimal, nan, inf or -inf>   s<bytes>:<UTF-8>   y<bytes>:<bytes> o<bytes>:<description>
//   l<count> list, t<count> tuple, e<count> set, L<count> ListNode, T<count> TreeNode; then the items
//   d<count>; then key, value, key, value
//
// A request is "call " or "call+ ", a list of the arguments, and a newline. A reply is one of these, and a newline:
//
//   returned <value> [<the arguments after the call>, for call+]
//   raised <type> <message> <trace>
//   unusable <reason>
//   malformed <reason>
//
// Only Python's driver takes these lines before a request:
//
//   use <name>        where there are several functions
//   named <list>      the keywords of the last arguments; "named?" if a function with other names may take them in
//   order labels <string>   which containers are one object; python_driver.py has the form. The arguments in the reply
//   are
//                     then followed by the containers that were taken out of them and changed, and by its own labels.
//
// A container is written in full wherever it occurs, so the limits hold for what shared ones expand to.
namespace gavel {

std::string wire_text(const Value& value);
// Takes one value from the front of `text`. Throws InputError.
Value take_wire_value(std::string_view& text);

std::string call_request(const Values& arguments, bool wants_arguments_back);
// The lines "use" and "named", if the call needs them.
std::string call_preamble(const Call& call, const Signature& signature);
// It asks for the arguments back if the result is one of them.
std::string call_request(const Call& call, const Signature& signature);

struct Reply {
    enum class Kind : std::uint8_t {
        missing,  // there is none, or only the start of one
        returned,
        raised,
        unusable,  // no such name, or it does not take these arguments
        malformed  // the result has a cycle or is past a limit, or these bytes are no reply
    };

    Kind kind = Kind::missing;
    Value value;
    Values arguments;      // after the call, if they were asked for
    std::string type;      // of what was raised
    std::string message;   // of what was raised, or else the reason
    std::string trace;     // the user's lines only
    std::size_t size = 0;  // the bytes that it took, with its newline
};

// The reply at the front of what a program sent. Any bytes are safe.
Reply read_reply(std::string_view bytes);

}  // namespace gavel
