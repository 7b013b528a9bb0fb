#pragma once

#include <vector>

#include "testgen/inputs/input_domain.h"
#include "testgen/tools/generator.h"
#include "testgen/tools/validators.h"

namespace gavel {

// What generator programs print. They take turns, and an input's number added to `first_seed` is their seed.
class GeneratedInputs final : public InputDomain {
public:
    struct Setting {
        std::uint64_t first_seed = 0;
        Limits limits;
        std::shared_ptr<const InputValidators> validators;
        Test like;                                  // has the options of every input
        std::shared_ptr<const InputDomain> within;  // if set, it holds all these inputs, and knows them better
    };

    // Throws JudgeError if a generator does not compile. The engine must outlive it.
    GeneratedInputs(Engine& engine, std::vector<Generator> generators, Setting setting);

    Blob make(std::uint64_t number) const override;
    std::optional<std::string> reject(const Blob& input) const override;
    void shrink(Shrinker& shrinker) const override;

    Words classes() const override;
    std::size_t class_of(std::uint64_t number) const override { return number % generators_.size(); }
    std::string origin(std::uint64_t number) const override { return call_text(call_for(number)); }
    std::uint64_t seed_of(std::uint64_t number) const override { return setting_.first_seed + number; }
    bool comes_from_a_program() const override { return true; }
    InputNotes notes_on(const Blob& input, std::uint64_t number) const override;

private:
    Generator call_for(std::uint64_t number) const;

    Engine& engine_;
    std::vector<Generator> generators_;
    std::vector<Program> programs_;
    Setting setting_;
};

}  // namespace gavel
