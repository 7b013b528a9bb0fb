#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "testgen/tools/answer_maker.h"

namespace gavel {

// Why a case has no answer.
struct Unanswered {
    std::string reason;  // the same text for all such cases of a run
    std::string crash;   // what the reference did on this very input, if it crashed
};

// Learns which inputs a reference solution can answer, and asks it for no others. Threads share one.
class ReferenceReach {
public:
    // A patient one never spares the reference, and leaves out only inputs that are as large as one it failed on.
    explicit ReferenceReach(bool patient, bool of_calls = false) : patient_(patient), of_calls_(of_calls) {}

    // A case that the reference fails on, or that is past its reach, comes back unanswered. With `sparingly`, so does
    // one that would take it long while it has had its share of the time. Throws ReferenceFailed for a plainly small
    // input, and for a function that no input of the kind could call.
    Case solve(const AnswerMaker& answers, const Case& test, bool sparingly, Unanswered& why);

private:
    // A brute force is slow with many values, or with large ones.
    struct Weight {
        double values = 0;
        double magnitude = 0;  // the digits of the largest

        bool covers(Weight other) const { return values >= other.values && magnitude >= other.magnitude; }
    };

    Weight weigh(const Blob& input) const;
    bool is_like_one_of(const std::vector<Weight>& others, Weight weight) const;
    std::string reason_not_to_ask(Weight weight, bool sparingly);

    bool patient_;
    bool of_calls_;  // the inputs are those of a function
    const Clock::time_point started_ = Clock::now();
    std::mutex mutex_;
    std::vector<Weight> failed_;  // slowly
    std::vector<Weight> slow_;
    std::vector<Weight> answered_;  // the largest
    Weight quick_;                  // the most of each that it has answered at once
    Duration spent_slowly_{};
    std::string first_crash_;
    std::string first_broken_limit_;
};

}  // namespace gavel
