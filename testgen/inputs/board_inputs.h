#pragma once

#include "testgen/boards/boards.h"
#include "testgen/inputs/input_domain.h"
#include "testgen/tools/validators.h"

namespace gavel {

// The boards of a built-in solver, in a given order.
class BoardInputs final : public InputDomain {
public:
    // `validators` may be null: boards need none, but a package's own may be stricter than the solver.
    BoardInputs(std::shared_ptr<const Boards> boards, Ranks order, std::uint64_t seed,
                std::shared_ptr<const InputValidators> validators, std::optional<Test> like = std::nullopt)
        : boards_(std::move(boards)),
          order_(std::move(order)),
          seed_(seed),
          validators_(std::move(validators)),
          like_(std::move(like)) {}

    Blob make(std::uint64_t number) const override;
    std::optional<std::string> reject(const Blob& input) const override;
    void shrink(Shrinker& shrinker) const override;
    std::optional<std::uint64_t> count() const override { return reference::board_count; }

    Words classes() const override { return boards_->class_names(); }
    std::size_t class_of(std::uint64_t number) const override { return boards_->class_of(order_.at(number)); }
    std::string origin(std::uint64_t number) const override { return boards_->class_names()[class_of(number)]; }
    std::uint64_t seed_of(std::uint64_t /*number*/) const override { return seed_; }
    std::string noun() const override { return "board"; }
    std::string label(std::uint64_t number) const override;
    InputNotes notes_on(const Blob& input, std::uint64_t number) const override;

private:
    std::shared_ptr<const Boards> boards_;
    Ranks order_;
    std::uint64_t seed_;
    std::shared_ptr<const InputValidators> validators_;
    std::optional<Test> like_;  // has the options of every input
};

}  // namespace gavel
