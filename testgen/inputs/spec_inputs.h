#pragma once

#include <mutex>

#include "testgen/inputs/input_domain.h"
#include "testgen/spec/random_chooser.h"
#include "testgen/spec/reader.h"
#include "testgen/tools/validators.h"

namespace gavel {

// The inputs that a spec describes, made in this process.
class SpecInputs final : public InputDomain {
public:
    enum class Order : std::uint8_t {
        growing,  // small first, and now and then one of full size
        extreme,  // all of full size
        planned,  // of full size and smaller in turn, or all of full size if there is a look
        listed,   // every input once
    };

    struct Setting {
        std::uint64_t seed = 1;
        Order order = Order::growing;
        std::optional<spec::Look> look;
        std::shared_ptr<const InputValidators> validators;  // may be null; an input that they reject is drawn again
        Test like;                                          // has the group and the options of every input
        std::vector<Blob> examples;                         // valid inputs; every other case is one of these, varied
    };

    // Throws InputError if no input meets the spec, or if there are too many to list.
    SpecInputs(spec::Spec spec, Setting setting);

    Blob make(std::uint64_t number) const override;
    std::optional<std::string> reject(const Blob& input) const override;
    void shrink(Shrinker& shrinker) const override;
    std::optional<std::uint64_t> count() const override;

    Words classes() const override { return {"small", "medium", "full size", "varied from a test"}; }
    std::size_t class_of(std::uint64_t number) const override;
    std::string origin(std::uint64_t number) const override { return "spec, " + classes()[class_of(number)]; }
    std::uint64_t seed_of(std::uint64_t /*number*/) const override { return setting_.seed; }
    std::string label(std::uint64_t /*number*/) const override { return "spec"; }

    bool grows() const override { return setting_.order == Order::growing || setting_.order == Order::extreme; }
    Words unreached_bounds() const override;
    std::string size_of(const Blob& input) const override;
    std::optional<Blob> vary(const Blob& input, std::uint64_t number) const override;

    // For a caller that filters by itself: one try at an input, which may throw BrokenRule, and a note of one that it
    // keeps.
    std::string draw(std::uint64_t number, std::uint64_t attempt, const spec::Spill& spill = {}) const;
    std::optional<spec::Fault> note_bounds(std::string_view text) const;

private:
    Random random_for(std::uint64_t number, std::uint64_t attempt) const;
    spec::Drawing drawing_for(std::uint64_t number) const;
    bool is_varied(std::uint64_t number) const;

    std::optional<std::string> filter(const Blob& input) const;
    Blob draw_blob(std::uint64_t number, std::uint64_t attempt) const;
    Blob noted(Blob input) const;
    void check_satisfiable() const;
    void list();

    spec::Spec spec_;
    Setting setting_;
    Words listed_;
    mutable std::mutex mutex_;
    mutable spec::Seen seen_;
};

}  // namespace gavel
