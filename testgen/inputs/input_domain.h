#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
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
    bool full_size = false;  // so it may cost as much as hundreds of the others
};

// What the validators made of the inputs that were drawn.
struct Rejections {
    std::uint64_t drawn = 0;
    std::uint64_t rejected = 0;
    std::string first_reason;
};

// The validators that every input of a domain must pass, if there are any.
struct InputFilter {
    std::shared_ptr<const InputValidators> validators;
    Test like;                                   // has the group and the options of every input
    std::function<Blob(const Blob&)> as_stored;  // if the validators read another form, such as a call

    struct Totals {
        std::mutex mutex;
        Rejections so_far;
    };
    std::shared_ptr<Totals> totals = std::make_shared<Totals>();  // copies share them

    bool is_complete() const { return validators && validators->is_complete(); }
    std::optional<std::string> reject(const Blob& input) const {
        if (!validators || validators->empty()) return std::nullopt;
        return validators->reject(as_stored ? as_stored(input) : input, &like);
    }
    // The same for an input that is drawn again if it is rejected, which the user should hear of.
    std::optional<std::string> reject_drawn(const Blob& input) const {
        std::optional<std::string> reason = reject(input);
        const std::lock_guard lock(totals->mutex);
        ++totals->so_far.drawn;
        if (reason && totals->so_far.rejected++ == 0) totals->so_far.first_reason = *reason;
        return reason;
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
    // The same, where one of its values or sizes becomes `value`, and the rest is made to fit.
    virtual std::optional<Blob> with_value(const Blob& /*input*/, std::int64_t /*value*/,
                                           std::uint64_t /*number*/) const {
        return std::nullopt;
    }
    // Whether reject() knows every rule.
    bool has_validator() const { return filter_.is_complete(); }
    virtual Rejections rejections() const {
        const std::lock_guard lock(filter_.totals->mutex);
        return filter_.totals->so_far;
    }
    // How many inputs there are, if they can all be listed. Then none comes twice.
    virtual std::optional<std::uint64_t> count() const { return std::nullopt; }

    // The spec that its inputs can be made from, if there is one, and the input that a text of that spec stands for.
    virtual const spec::Spec* spec() const { return nullptr; }
    virtual Blob from_spec(const Blob& text) const { return text; }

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
