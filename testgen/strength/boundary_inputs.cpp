#include "testgen/strength/boundary_inputs.h"

#include <fmt/core.h>

#include <algorithm>

#include "testgen/inputs/spec_inputs.h"
#include "testgen/strength/thresholds.h"

namespace gavel::strength {
namespace {

constexpr std::size_t most_small_inputs = 30;

class BoundaryFinder {
public:
    BoundaryFinder(const BoundarySearch& search, const std::vector<Bound>& bounds) : search_(search), bounds_(bounds) {
        for (const Bound& bound : bounds) wanted_.push_back(!bound.reached);
    }

    bool wants(std::size_t bound) const { return wanted_[bound]; }
    std::vector<PlacedInput> take() { return std::move(found_); }

    // The least and the largest inputs reach many bounds at once, which keeps the new tests few.
    void try_extremes(const Place* place) {
        const std::optional<spec::Spec> spec = search_.reader.spec_for(place, {});
        if (!spec && search_.inputs != nullptr) try_without_spec(*search_.inputs, place);
        if (!spec) return;
        try {
            draw(SpecInputs(*spec, {search_.seed, SpecInputs::Order::growing}), place, 0, 1);
            draw(SpecInputs(*spec, {search_.seed, SpecInputs::Order::extreme}), place, 0, 4);
        } catch (const InputError&) {  // the spec can be read by, but not drawn from
        }
    }

    // False if the spec says that no input reaches it.
    bool aim_at(std::size_t index) {
        constexpr std::uint64_t first_of_any_values = 20;
        const Bound& bound = bounds_[index];
        bool is_possible = false;
        for (const std::string& where :
             {fmt::format("{}({}) == {}", bound.is_upper ? "max" : "min", bound.name, bound.value),
              fmt::format("{} == {}", bound.name, bound.value)}) {
            std::optional<spec::Spec> spec;
            try {
                spec = search_.reader.spec_for(bound.place, {where});
                if (!spec) return true;
                const SpecInputs inputs(*spec, {search_.seed, SpecInputs::Order::growing});
                is_possible = true;
                for (std::uint64_t number = first_of_any_values; number < 2 * first_of_any_values && wants(index);
                     ++number)
                    draw(inputs, bound.place, number, number + 1);
            } catch (const InputError&) {
                is_possible |= !spec && where.starts_with(bound.name);  // the rule could not even be put
            }
            if (!wants(index)) return true;
        }
        return is_possible;
    }

private:
    bool wants_any_in(const Place* place) const {
        for (std::size_t at = 0; at < bounds_.size(); ++at) {
            if (wanted_[at] && bounds_[at].place == place) return true;
        }
        return false;
    }

    // A validator tells no more of a bound than its value, so that is tried in place of the numbers of small inputs.
    void try_without_spec(const InputDomain& inputs, const Place* place) {
        constexpr std::uint64_t small_cases = 30;
        constexpr std::uint64_t all_cases = 300;
        constexpr int attempts = 60;
        small_.clear();
        draw(inputs, place, 0, small_cases, inputs.grows() ? small_cases : 1);
        Random random(search_.seed, "bounds");
        for (std::size_t at = 0; at < bounds_.size() && !small_.empty(); ++at) {
            const std::optional<std::int64_t> value = spec::as_integer(bounds_[at].value);
            if (!value || bounds_[at].place != place) continue;
            for (int attempt = 0; attempt < attempts && wanted_[at]; ++attempt) {
                if (const auto planted = with_number(small_[random.below(small_.size())], *value, random))
                    consider(*planted, place);
            }
        }
        draw(inputs, place, small_cases, all_cases);
    }

    // The first `sure_draws` are made whatever the time.
    void draw(const InputDomain& inputs, const Place* place, std::uint64_t first, std::uint64_t last,
              std::uint64_t sure_draws = 1) {
        last = std::min(last, inputs.count().value_or(last));
        for (std::uint64_t number = first; number < last && wants_any_in(place); ++number) {
            if (number >= first + sure_draws && Clock::now() > search_.deadline) return;
            try {
                consider(inputs.make(number), place);
            } catch (const JudgeError&) {  // the next may do
            }
        }
    }

    void consider(const Blob& input, const Place* place) {
        if (place != nullptr && !search_.places.allows(*place, input)) return;
        const PlacedInput placed{input, place != nullptr ? place : search_.places.home_of(input)};
        if (placed.place == nullptr) return;
        if (input.size() <= kibibytes(1) && small_.size() < most_small_inputs) small_.push_back(input);
        bool is_useful = false;
        for (const std::size_t at : bounds_reached_by(search_.reader, placed, bounds_)) {
            is_useful |= wanted_[at];
            wanted_[at] = false;
        }
        if (is_useful) found_.push_back(placed);
    }

    const BoundarySearch& search_;
    const std::vector<Bound>& bounds_;
    std::vector<bool> wanted_;
    std::vector<PlacedInput> found_;
    std::vector<Blob> small_;  // valid in the place that is being searched
};

}  // namespace

std::vector<PlacedInput> find_boundary_inputs(const BoundarySearch& search, std::vector<Bound>& bounds) {
    BoundaryFinder finder(search, bounds);
    std::vector<const Place*> tried;
    std::vector<Bound> possible;
    // The groups come last in the list, and what is found for them may reach the whole problem's bounds too.
    for (std::size_t at = bounds.size(); at-- > 0;) {
        const Place* const place = bounds[at].place;
        if (finder.wants(at) && std::ranges::count(tried, place) == 0) finder.try_extremes(tried.emplace_back(place));
        if (!finder.wants(at) || finder.aim_at(at)) possible.insert(possible.begin(), bounds[at]);
    }
    bounds = std::move(possible);
    return finder.take();
}

std::vector<std::size_t> bounds_reached_by(const BoundReader& reader, const PlacedInput& placed,
                                           const std::vector<Bound>& bounds) {
    std::map<const Place*, std::vector<Bound>> met;
    std::vector<std::size_t> reached;
    for (std::size_t at = 0; at < bounds.size(); ++at) {
        const Bound& bound = bounds[at];
        if (bound.reached || (bound.place != nullptr && bound.place != placed.place)) continue;
        if (!met.contains(bound.place)) met[bound.place] = reader.of_input(placed.input, bound.place);
        const auto reaches_it = [&](const Bound& each) {
            return each.reached && bound.is_like(each) && (bound.value.empty() || bound.value == each.value);
        };
        if (std::ranges::any_of(met[bound.place], reaches_it)) reached.push_back(at);
    }
    return reached;
}

}  // namespace gavel::strength
