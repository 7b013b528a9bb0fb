#pragma once

#include <memory>
#include <vector>

#include "checker/problem/problem.h"
#include "checker/support/blob.h"
#include "reference/distance_table.h"

namespace gavel {

using reference::Rank;
using Ranks = std::vector<Rank>;

// A built-in solver: every board of a puzzle with its answer, in classes. There is one class for each distance,
// and after those one for each place of the blank among the boards that have no solution.
class Boards {
public:
    static constexpr Bytes largest_input = mebibytes(1);

    // Null if the problem names no reference. Throws InputError if there is none of that name.
    static std::shared_ptr<const Boards> of(const Problem& problem);
    explicit Boards(reference::Puzzle puzzle);

    const reference::DistanceTable& table() const { return table_; }
    // Throws JudgeError if the table fails its proof.
    void prove() const;

    const Words& class_names() const { return class_names_; }
    std::size_t class_of(Rank rank) const;
    std::vector<Ranks> by_class() const;
    // The first `count` of all boards, taken at random from each class in turn, so that small classes run out early.
    Ranks in_turn(std::uint64_t seed, std::uint64_t count) const;

    // Takes any whitespace and what Windows saves. Throws InputError.
    Rank parse(const Blob& input) const;
    Blob answer_of(Rank rank) const;
    // The boards that a shortest solution goes through, from this one to the goal. Empty if there is no solution.
    Ranks path_to_goal(Rank rank) const;
    Words solution_of(Rank rank) const;  // the same as text
    std::string text_of(Rank rank) const;

private:
    reference::DistanceTable table_;
    Words class_names_;
    std::vector<Blob> answers_;  // from -1 up, shared by all cases
};

// The boards of each step of the plan, by its "draw"; none for a step with a generator. No board comes twice.
// Throws InputError.
std::vector<Ranks> draw_boards(const Boards& boards, const std::vector<PlanStep>& plan, std::uint64_t seed);

}  // namespace gavel
