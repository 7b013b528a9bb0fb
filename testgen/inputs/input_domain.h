#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "testgen/shrink/shrinker.h"
#include "testgen/spec/reader.h"
#include "testgen/tools/validators.h"

namespace gavel {

// Where one input comes from. wording.h puts it in words.
struct Origin {
    std::size_t input_class = 0;  // among those that the domain draws from
    std::uint64_t seed = 0;       // the --seed that gives it again
    std::string call;             // of its generator, if it has one
    bool from_spec = false;
};

// The validators that every input of a domain must pass, if there are any.
struct InputFilter {
    std::shared_ptr<const InputValidators> validators;
    Test like;                                   // has the group and the options of every input
    std::function<Blob(const Blob&)> as_stored;  // if the validators read another form, such as a call

    bool is_complete() const { return validators && validators->is_complete(); }
    std::optional<std::string> reject(const Blob& input) const {
        if (!validators || validators->empty()) return std::nullopt;
        return validators->reject(as_stored ? as_stored(input) : input, &like);
    }
};

// A family of inputs, numbered from 0 by a seed. Plans and stress tests see no more than this of where inputs come
// from. Threads share one.
class InputDomain {
public:
    explicit InputDomain(InputFilter filter) : filter_(std::move(filter)) {}
    virtual ~InputDomain() = default;

    // A valid input. Throws JudgeError if it cannot be made.
    virtual Blob make(std::uint64_t number) const = 0;
    virtual Origin origin(std::uint64_t number) const = 0;
    // Why an input is invalid, or nothing.
    virtual std::optional<std::string> reject(const Blob& input) const { return filter_.reject(input); }
    virtual void shrink(Shrinker& shrinker) const { shrink_text(shrinker, filter_.is_complete()); }
    // A valid input that is like this one, if it knows a way to make one. `number` picks among them.
    virtual std::optional<Blob> vary(const Blob& /*input*/, std::uint64_t /*number*/) const { return std::nullopt; }
    // How many inputs there are, if they can all be listed. Then none comes twice.
    virtual std::optional<std::uint64_t> count() const { return std::nullopt; }

    // Whether a program makes the inputs, which may then ignore its seed.
    virtual bool comes_from_a_program() const { return false; }
    // Whether its inputs grow to the problem's full size, which a brute force cannot answer.
    virtual bool grows() const { return false; }
    // Those that it knows, and whether an input made so far has reached each.
    virtual std::vector<spec::Bound> bounds() const { return {}; }
    // The greatest value of each of the input's sizes that it knows.
    virtual std::vector<spec::Bound> sizes_of(const Blob& /*input*/) const { return {}; }

protected:
    InputFilter filter_;
};

using SharedInputs = std::shared_ptr<const InputDomain>;

}  // namespace gavel
