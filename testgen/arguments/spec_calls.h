#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/problem/problem.h"
#include "testgen/arguments/binding.h"
#include "testgen/spec/reader.h"

namespace gavel {

// By argument: bit d is set if its lists at depth d are tuples.
using TupleDepths = std::vector<std::uint64_t>;

// Turns an input of a spec into a call of a function, and back. So all that draws, checks and shrinks by a spec works
// on its plain text, and knows nothing of calls. Threads share one.
class SpecCalls {
public:
    // Throws InputError unless the spec gives each argument, and nothing else.
    SpecCalls(const SpecText& text, Signature signature, TupleDepths tuples = {});

    // The spec to use in place of the one that was given. It may be narrowed.
    const SpecText& text() const { return text_; }

    // The input must be valid.
    Blob call_of(const Blob& input) const;
    // Throws InputError if the call has not the spec's shape. Its values may still break the spec's rules.
    std::string input_of(std::string_view call) const;
    // Why a call breaks `narrowed`, which was parsed from text(). If it does not, `seen` grows to hold its values.
    std::optional<std::string> fault(const spec::Spec& narrowed, std::string_view call,
                                     spec::Seen* seen = nullptr) const;

private:
    Values arguments_in(const spec::Record& record) const;

    SpecText text_;
    Signature signature_;
    TupleDepths tuples_;
    spec::Spec spec_;
    std::vector<arguments::Binding> bindings_;
};

using SharedCalls = std::shared_ptr<const SpecCalls>;

}  // namespace gavel
