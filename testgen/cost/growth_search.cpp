#include "testgen/cost/growth_search.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "checker/support/interrupt.h"
#include "checker/support/parallel.h"
#include "testgen/cost/meter.h"
#include "testgen/cost/pool.h"

namespace gavel {
namespace growth {
namespace {

constexpr Integer least_full_size = 16;
constexpr Integer step_in_size = 4;
constexpr double longest_small_run = 0.05;  // in seconds of the ordinary build
constexpr double longest_larger_run = 0.15;
constexpr std::uint64_t first_draws = 160;  // before any pattern is varied
constexpr std::uint64_t patience = 1200;    // patterns with no gain, after which the search starts afresh
constexpr int final_tries = 3;

class GrowthSearch {
public:
    GrowthSearch(const GrowthSubject& subject, const GrowthOptions& options, GrowthResult& result)
        : subject_(subject),
          options_(options),
          patterns_(*subject.cases.inputs->spec(), options.constants),
          full_(patterns_.sizes().full()),
          meter_(subject, patterns_),
          uniform_(patterns_.uniform(options.seed)),
          random_(options.seed, "growth"),
          result_(result) {}

    void run() {
        note_run(options_.slowest_run);
        choose_small_scale();

        while (!is_over() && result_.patterns < options_.most_patterns &&
               (result_.patterns == 0 || has_time(searching_))) {
            try_small_patterns();
            // Larger runs get half of the effort, and more for the promise of a time-out.
            for (SharedCandidate best;
                 !is_over() && has_time(searching_, longest_wall_) && (best = pool_.most_promising());) {
                const double allowed = (promises_time_out(*best) ? 2 : 1) * small_effort_;
                if (best->forecast < 1.25 * best_settled_ || larger_effort_ > allowed) break;
                enlarge(best);
            }
            if (result_.patterns > last_gain_ + patience) start_afresh();
        }
        for (int tried = 0;
             tried < final_tries && !is_over() && (!worst_ || has_time(searching_ + 0.08, longest_wall_)); ++tried) {
            if (const SharedCandidate best = pool_.most_promising()) try_at_full_size(best);
        }
        if (options_.measures_growth) {
            const Pattern* const worst = worst_ ? &worst_->pattern : nullptr;
            result_.growth = measure_growth(meter_, patterns_, worst, uniform_, small_.size, is_slow_, time_at(1));
        }
    }

private:
    Clock::time_point time_at(double share) const {
        return options_.duration ? started_ + scaled(*options_.duration, share) : Clock::time_point::max();
    }

    bool has_time(double share, Duration needed = {}) const { return Clock::now() + needed < time_at(share); }

    // A slow solution's growth must be timed as well as counted, which takes some seconds.
    void note_run(Duration cpu) {
        is_slow_ = is_slow_ || cpu > meter_.start_up() + std::chrono::milliseconds(50);
        if (is_slow_ && options_.measures_growth && options_.duration)
            searching_ = std::clamp(1 - 4 / in_seconds(*options_.duration), 0.4, searching_);
    }

    bool is_over() const {
        if (!options_.tries_full_size) return worst_ != nullptr;
        return result_.costliest && result_.costliest->result.verdict != Verdict::AC;
    }

    bool promises_time_out(const Candidate& candidate) const {
        return candidate.forecast > in_seconds(subject_.time_limit) * meter_.work_per_second();
    }

    // About the seconds that a run takes. The clock would make each search go its own way.
    double effort_of(const Measured& measured, double work) const {
        return 1e-3 + static_cast<double>(measured.test.input.size().count) * 5e-8 +
               3 * work / meter_.work_per_second();
    }

    // Large enough for a square to stand out from n log n, and still quick. Times need far more.
    void choose_small_scale() {
        constexpr Integer usual_size = 1400;
        constexpr Bytes usual_input = kibibytes(32);
        // By halving, so that it stands to the powers of two as the full size does.
        small_.size = full_ / (meter_.counts() ? 2 : 8);
        while (meter_.counts() && small_.size > usual_size) small_.size /= 2;
        for (; meter_.counts() && small_.size > least_full_size / 2; small_.size /= 2) {
            const std::optional<Measured> made = meter_.make(uniform_, small_);
            if (!made) return;
            if (made->test.input.size() > usual_input) continue;
            const std::optional<Counts> counts = meter_.measure(uniform_, small_, longest_small_run)->counts;
            if (!counts || meter_.net_work(*counts) < meter_.work_per_second() / 1000) break;
        }
        if (const std::optional<Measured> made = meter_.make(uniform_, small_))
            small_.most_values = 1000 + 4 * static_cast<Integer>(made->test.input.size().count);
    }

    Pattern next_pattern() {
        if (result_.patterns++ == 0) return uniform_;
        const bool is_new = result_.patterns < fresh_start_ + (meter_.counts() ? first_draws : first_draws / 8);
        const Candidate* const parent = is_new || random_.one_in(4) ? nullptr : pool_.pick(random_);
        return parent != nullptr ? patterns_.vary(parent->pattern, random_) : patterns_.draw(random_);
    }

    void try_small_patterns() {
        std::vector<Pattern> batch(std::min<std::uint64_t>(options_.jobs * std::uint64_t{meter_.counts() ? 4U : 1U},
                                                           options_.most_patterns - result_.patterns));
        for (Pattern& pattern : batch) pattern = next_pattern();
        std::vector<std::optional<Measured>> measured(batch.size());
        parallel_for(options_.jobs, batch.size(), [&](std::size_t at) {
            throw_if_interrupted();
            if (at == 0 || has_time(searching_)) measured[at] = meter_.measure(batch[at], small_, longest_small_run);
        });
        for (std::size_t at = 0; at < batch.size() && !is_over(); ++at) {
            if (measured[at]) consider(std::move(batch[at]), *measured[at]);
        }
        options_.events.progress({Stage::searching, result_.patterns, 0, "patterns that can grow"});
    }

    void consider(Pattern pattern, const Measured& measured) {
        if (!measured.counts) return look_into(std::move(pattern), measured);
        const Counts& counts = *measured.counts;
        const double work = meter_.net_work(counts);
        small_effort_ += effort_of(measured, work);
        if (!pool_.wants(work, counts.branches) || !meter_.is_valid(measured)) return;
        const auto candidate = std::make_shared<Candidate>(Candidate{std::move(pattern), work, small_.size, work});
        foretell(*candidate, counts.capped ? 3 : 1.5);
        if (meter_.counts() && !counts.capped && has_time(searching_))
            measure_larger(candidate, std::min(full_, step_in_size * small_.size));
        pool_.add(candidate, counts.branches);
        if (work > 1.05 * most_small_work_) {
            most_small_work_ = work;
            last_gain_ = result_.patterns;
        }
    }

    // A run that gave no counts may have crashed, which only the ordinary build can prove.
    void look_into(Pattern pattern, const Measured& measured) {
        if (!options_.tries_full_size || !meter_.is_valid(measured)) return;
        TestResult result = subject_.judge(measured.test);
        if (result.verdict == Verdict::AC) return;
        worst_ = std::make_shared<Candidate>(Candidate{std::move(pattern)});
        result_.costliest = {measured.test, std::move(result)};
    }

    void foretell(Candidate& candidate, double power) const {
        const double rest = static_cast<double>(full_) / static_cast<double>(candidate.size);
        candidate.forecast = candidate.work * std::pow(rest, std::clamp(power, 0.0, 4.0));
    }

    // Returns the effort.
    double measure_larger(const SharedCandidate& candidate, Integer size) {
        const std::optional<Measured> measured = meter_.measure(candidate->pattern, {size}, longest_larger_run);
        if (!measured || !measured->counts) {
            candidate->settled = true;
            candidate->forecast = 0;
            if (measured) look_into(candidate->pattern, *measured);
            return measured ? effort_of(*measured, 0) : 0;
        }
        const double work = meter_.net_work(*measured->counts);
        const double power = std::log(work / candidate->work) /
                             std::log(static_cast<double>(size) / static_cast<double>(candidate->size));
        // One that was stopped has no larger size left to be counted at.
        const bool capped = measured->counts->capped;
        candidate->size = size;
        candidate->work = work;
        foretell(*candidate, capped ? std::max(power, 2.0) : power);
        if (capped) candidate->size = full_;
        return effort_of(*measured, work);
    }

    void enlarge(const SharedCandidate& candidate) {
        const bool is_last = candidate->size > full_ / (2 * step_in_size) || promises_time_out(*candidate);
        if (is_last) return try_at_full_size(candidate);
        larger_effort_ += measure_larger(candidate, step_in_size * candidate->size);
    }

    // Near times differ by noise, so then the work decides.
    bool is_worse(const Candidate& candidate, const TestResult& result) const {
        if (!worst_ || result.verdict != Verdict::AC) return true;
        const Duration before = result_.costliest->result.cpu;
        const bool is_near = std::chrono::abs(result.cpu - before) < before / 5 + std::chrono::milliseconds(3);
        return is_near && meter_.counts() ? candidate.forecast > worst_->forecast : result.cpu > before;
    }

    // A validator may allow less than the spec does, above all if the spec is a draft.
    std::optional<Measured> largest_valid(const Pattern& pattern) {
        std::optional<Bytes> rejected;
        for (const Scale& scale : {Scale{.size = full_, .all_tests = true}, Scale{full_}, Scale{full_ - full_ / 4},
                                   Scale{full_ / 2}, Scale{full_ / 4}}) {
            std::optional<Measured> made = meter_.make(pattern, scale);
            if (!made || made->test.input.size() == rejected) continue;
            larger_effort_ += effort_of(*made, 0);
            if (meter_.is_valid(*made)) return made;
            rejected = made->test.input.size();
        }
        return std::nullopt;
    }

    void try_at_full_size(const SharedCandidate& candidate) {
        candidate->settled = true;
        if (!options_.tries_full_size) {
            if (promises_time_out(*candidate)) worst_ = candidate;
            return;
        }
        const std::optional<Measured> made = largest_valid(candidate->pattern);
        if (!made) {
            candidate->forecast = 0;
            return;
        }
        TestResult result = subject_.judge(made->test);
        larger_effort_ += in_seconds(result.cpu);
        longest_wall_ = std::max(longest_wall_, result.wall);
        note_run(result.cpu);
        // A forecast that the run belies must not hold back other patterns.
        candidate->forecast = std::min(candidate->forecast, 4 * in_seconds(result.cpu) * meter_.work_per_second());
        best_settled_ = std::max(best_settled_, candidate->forecast);
        if (!is_worse(*candidate, result)) return;
        worst_ = candidate;
        result_.costliest = {made->test, std::move(result)};
    }

    void start_afresh() {
        pool_ = {};
        most_small_work_ = 0;
        fresh_start_ = last_gain_ = result_.patterns;
    }

    const GrowthSubject& subject_;
    const GrowthOptions& options_;
    const Clock::time_point started_ = Clock::now();
    double searching_ = options_.measures_growth ? 0.8 : 0.9;  // its share of the time
    const Patterns patterns_;
    const Integer full_;
    const Meter meter_;
    const Pattern uniform_;
    Random random_;
    Scale small_;

    Pool pool_;
    std::uint64_t fresh_start_ = 0;  // these two count patterns
    std::uint64_t last_gain_ = 0;
    double most_small_work_ = 0;
    double best_settled_ = 0;  // the highest forecast of those that were tried at full size
    double small_effort_ = 0;
    double larger_effort_ = 0;
    Duration longest_wall_{};  // of a run at full size
    bool is_slow_ = false;
    SharedCandidate worst_;
    GrowthResult& result_;
};

}  // namespace
}  // namespace growth

bool can_grow(const InputDomain& inputs) {
    return inputs.spec() != nullptr && growth::Sizes(*inputs.spec()).full() >= growth::least_full_size;
}

GrowthResult search_growth(const GrowthSubject& subject, const GrowthOptions& options) {
    GrowthResult result;
    search_growth(subject, options, result);
    return result;
}

void search_growth(const GrowthSubject& subject, const GrowthOptions& options, GrowthResult& result) {
    if (can_grow(*subject.cases.inputs)) growth::GrowthSearch(subject, options, result).run();
}

}  // namespace gavel
