#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "testgen/inputs/cases.h"
#include "testgen/stress/guide.h"

// Decides which inputs `stress` and `strengthen` try. They judge what it offers, and tell it what that cost and showed.
// It reads no clock, so the same reports give the same offers with any number of jobs.
namespace gavel {

// Costs are in runs of a program that does nothing.
constexpr double bytes_in_a_run = 16'000;
constexpr double runs_in_a_second = 2000;

struct Offer {
    enum class Kind : std::uint8_t { drawn, varied, suggested };

    Kind kind = Kind::drawn;
    std::uint64_t draw = 0;  // that it is, or descends from
    bool is_full_size = false;
    // A drawn input is made only when its turn comes. A small one is held as text, as each file takes a descriptor.
    std::optional<std::string> text;
    std::optional<Blob> file;

    bool is_made() const { return text || file; }
    Blob input() const { return file ? *file : Blob::of(*text); }
};

// What the cases of full size have cost, or all the others.
struct Spending {
    double cases = 0;
    double bytes = 0;
    double measured = 0;  // of the cases
    double work = 0;      // in those

    // The reference runs too.
    double cost() const;
};

// Threads share one. The sources take turns, and must outlive it.
class InputSearch {
public:
    InputSearch(std::vector<const Cases*> sources, std::uint64_t seed, std::uint64_t most_cases);

    // Suggested inputs, then up to `size` that are drawn or varied. Those of full size wait until the rest have cost as
    // much. Empty once nothing is left.
    std::vector<Offer> next_round(std::uint64_t size, unsigned jobs, const std::function<bool()>& is_late);
    // Nothing if an earlier round had the same. Throws JudgeError if it cannot be made.
    std::optional<Blob> input_of(const Offer& offer) const;
    const Cases& source_of(std::uint64_t draw) const { return *sources_[draw % sources_.size()]; }
    std::uint64_t number_in_source(std::uint64_t draw) const { return draw / sources_.size(); }

    // A valid input to try soon, on top of `most_cases`.
    void suggest(const Blob& input);
    // The same for a smaller form of the input, if a source can make one.
    void suggest_smaller(const Blob& input);
    // False for a small draw that it has had before.
    bool note_tried(const Offer& offer, const Blob& input);
    // A sample of the cases is enough.
    void note_work(const Offer& offer, double cost);
    // Later rounds vary the input, if it has shown something new.
    void keep(const Blob& input, Novelty novelty, std::uint64_t draw);
    // Varied inputs get these. The `wanted` are near what no input has reached yet; while there is such a place, more
    // is varied.
    void use_constants(Constants all, std::optional<Constants> wanted);

    Spending spending(bool on_full_size) const;

private:
    std::vector<Offer> vary_kept(std::size_t count, unsigned jobs, const std::function<bool()>& is_late);
    bool is_new(const std::string& text);

    const std::vector<const Cases*> sources_;
    const std::uint64_t seed_;
    const std::uint64_t most_cases_;

    mutable std::mutex mutex_;
    std::uint64_t round_ = 0;
    std::uint64_t tried_ = 0;
    std::uint64_t drawn_ = 0;
    std::uint64_t full_size_draws_ = 0;
    std::uint64_t last_new_draw_ = 0;
    bool offers_repeats_ = false;  // the sources seem to have nothing else
    std::vector<Offer> suggested_;
    std::deque<Offer> put_off_;  // of full size
    Spending small_;
    Spending large_;
    std::unordered_map<std::size_t, std::uint64_t> seen_;  // the first round of each small input, by its hash
    KeptInputs kept_;
    bool found_a_branch_ = false;  // since the last round was planned
    Constants constants_;
    std::optional<Constants> wanted_;
};

}  // namespace gavel
