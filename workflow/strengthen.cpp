#include "workflow/strengthen.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "testgen/strength/gap_search.h"
#include "testgen/strength/judge_suspects.h"
#include "testgen/strength/summary.h"
#include "workflow/saved_findings.h"
#include "workflow/stress.h"
#include "workflow/suspects.h"

namespace gavel {
namespace {

// A generator's seeds go up by one a case.
std::uint64_t next_run_seed(Memo& memo, const Problem& problem) {
    constexpr std::uint64_t seeds_a_run = 1'000'000;
    constexpr std::uint64_t most_runs = 2000;  // so that a generator can keep its seed in an int
    const auto last = memo.find({"strengthen runs", problem.name});
    const std::uint64_t run = last ? (std::stoull(last->text) + 1) % most_runs : 0;
    memo.save({"strengthen runs", problem.name}, std::to_string(run));
    return 1 + run * seeds_a_run;
}

// One run. Whatever stops it, report() tells what it had found.
class Strengthening {
public:
    Strengthening(const StrengthenJob& job, Workspace& workspace, Strength& strength)
        : job_(job),
          workspace_(workspace),
          problem_(workspace.problem()),
          engine_(workspace.engine()),
          strength_(strength),
          memo_(engine_.warn),
          judge_(engine_, problem_.rules),
          validators_(job.sources.validator ? InputValidators(engine_, *sources_in(workspace, job.sources).validator)
                                            : InputValidators(engine_, problem_)),
          places_(problem_, validators_),
          reader_(problem_, validators_, places_, job.sources.spec),
          tests_(engine_, problem_, judge_, memo_, note_unchecked_),
          prover_(engine_, problem_, tests_, places_, solutions_, note_unchecked_),
          folder_(job.save.value_or(cache_folder("strength"))),
          label_("gap-" + Hasher().add(problem_.name).hex().substr(0, 4)) {}

    void run() {
        const unsigned jobs = workspace_.jobs();
        strength_.isolation = engine_.sandbox.isolation();
        if (job_.add)
            gate_.emplace(engine_, problem_,
                          GateOptions{job_.sources.spec, sources_in(workspace_, job_.sources).validator, jobs});
        for (const std::string& skipped : validators_.skipped())
            note_unchecked_("the inputs, by the validator " + skipped);
        gather_solutions(job_, workspace_, solutions_, note_unchecked_);
        strength_.submissions.tried = strength_.submissions.not_built =
            gather_submissions(job_, workspace_, suspects_, note_unchecked_);
        strength_.seed = job_.seed ? *job_.seed : next_run_seed(memo_, problem_);
        open_sources();
        for (strength::Solution& solution : solutions_) {
            if (solution.role != strength::Solution::Role::accepted) tests_.try_on(solution, jobs);
        }
        const Clock::time_point start = Clock::now();
        const auto at = [&](double share) { return start + scaled(job_.duration, share); };

        bounds_ = reader_.of_tests(jobs);
        // The generators come first, and their inputs are those that have left the bounds unreached.
        const InputDomain* const inputs = sources_.empty() || is_guess_ ? nullptr : sources_.back().inputs.get();
        const strength::BoundarySearch boundaries{reader_, places_, inputs, strength_.seed, at(0.1)};
        const std::vector<strength::PlacedInput> at_bounds = find_boundary_inputs(boundaries, bounds_.bounds);

        const double share = sources_.empty() ? 1 : 0.5;
        const Clock::time_point never = start + std::chrono::years(1);
        judge_suspects(tests_, solutions_, suspects_,
                       {job_.most_mutants, job_.most_mutants ? never : at(share),
                        job_.most_mutants ? never : at(share + 0.2), jobs, workspace_.events()});
        if (sources_.empty() || !tests_.failures().empty()) return;

        const Duration left = std::max(job_.duration - since(start), scaled(job_.duration, 0.4));
        search_for_gaps(judge_, prover_, solutions_, suspects_,
                        {sources_, saved_inputs(), at_bounds, can_validate(), left, job_.most_cases, strength_.seed,
                         jobs, workspace_.events(), [&](const Case& found) { save(found); }},
                        tally_);
        if (prover_.failures().empty()) {
            if (!tally_.obstacle.empty() && !sources_.front().inferred) throw JudgeError(tally_.obstacle);
            if (tally_.cases == 0)
                strength_.no_inputs =
                    tally_.obstacle.empty() ? "the reference answered none in the time" : tally_.obstacle;
        }
        if (gate_ && !is_guess_ && !prover_.solutions_disagree())
            additions_ =
                choose_additions(*gate_, prover_, sources_.front(), boundaries, bounds_.bounds, at_bounds, jobs);
    }

    void report() {
        count_suspects(solutions_, suspects_, tests_, is_guess_, strength_);
        strength_.cases = tally_.cases;
        strength_.disagreements = tests_.failures();
        strength_.answers_in_doubt = !tests_.failures().empty() || prover_.solutions_disagree();
        for (const Counterexample& each : prover_.failures()) {
            strength_.disagreements.emplace_back(each).saved = save(each.failure.test);
            if (each.failure.result.verdict == Verdict::JE) strength_.fault = each.failure.result.message;
        }
        for (const strength::Proof& proof : prover_.proofs())
            (is_guess_ ? strength_.guesses : strength_.gaps).emplace_back(gap_of(proof)).saved =
                save(proof.failure.test);
        for (const strength::Bound& bound : bounds_.bounds) strength_.bounds.push_back(report_of(bound));
        if (!strength_.answers_in_doubt && !additions_.chosen.empty()) add_tests();
        if (strength_.has_holes() && strength_.not_added.empty()) strength_.not_added = additions_.objection;
        const auto place_of = [](const Counterexample& gap) {
            return std::tuple(gap.mutation.has_value(), gap.program, gap.mutation ? gap.mutation->line : 0);
        };
        std::ranges::stable_sort(strength_.gaps, {}, place_of);
        std::ranges::stable_sort(strength_.guesses, {}, place_of);
        if (strength_.interrupted || strength_.fault || strength_.answers_in_doubt) return;

        std::ranges::for_each(bounds_.unchecked, note_unchecked_);
        std::ranges::for_each(unchecked_suspects(suspects_, strength_), note_unchecked_);
        for (const auto& [reason, count] : tally_.unanswered)
            note_unchecked_(fmt::format("{} with no answer: {}", plural(count, "input"), reason));
        if (strength_.mutants.caught + strength_.submissions.caught > 0)
            strength_.spare_tests = tests_.spare_tests(bounds_.needed_tests);
    }

private:
    // A package's generators made its tests, so they share their blind spots. Inputs like the tests then join them.
    void open_sources() {
        problem_.new_test_options = places_.widest().like.options;
        CaseSources sources = sources_in(workspace_, job_.sources);
        sources.seed = strength_.seed;
        try {
            sources.fill_in_from(problem_);
            sources_.push_back(stress_cases(engine_, problem_, sources));
            strength_.reference = sources.reference ? sources.reference->path.filename() : "";
            if (!sources.generators.empty() && job_.sources.generators.empty() && !sources.spec &&
                validators_.is_complete()) {
                sources.generators.clear();
                sources.from_tests = true;
                sources_.push_back(stress_cases(engine_, problem_, sources));
            }
        } catch (const InputError& error) {
            if (job_.sources.spec || job_.sources.reference || !job_.sources.where.empty() || problem_.spec) throw;
            if (sources_.empty()) strength_.no_inputs = error.what();
        }
        is_guess_ = !sources_.empty() && sources_.front().inferred && sources_.front().inferred->is_guess;
        if (is_guess_) strength_.no_inputs = problem_.name + " has no validator or spec to say which inputs are valid";
    }

    // What earlier runs found, smallest first.
    std::vector<Blob> saved_inputs() const {
        constexpr std::size_t most_saved = 200;
        std::vector<Path> files =
            can_validate() && fs::is_directory(folder_) ? list_folder(folder_) : std::vector<Path>{};
        std::erase_if(files, [&](const Path& file) {
            return !file.filename().native().starts_with(label_) || file.extension() != ".in" ||
                   !fs::is_regular_file(file);
        });
        std::ranges::stable_sort(files, {}, [](const Path& file) { return fs::file_size(file); });
        files.resize(std::min(files.size(), most_saved));
        std::vector<Blob> inputs;
        for (const Path& file : files) {
            // The problem may have changed since it was saved, or be another of the same name.
            const Blob input = Blob::open(file);
            if (!sources_.front().inputs->reject(input) && prover_.is_valid(input)) inputs.push_back(input);
        }
        return inputs;
    }

    bool can_validate() const { return validators_.is_complete() || job_.sources.spec; }

    Path save(const Case& test) const {
        try {
            return save_case(folder_, label_, test);
        } catch (const std::runtime_error& error) {
            engine_.warn(fmt::format("an input is not saved: {}", error.what()));
            return {};
        }
    }

    void add_tests() {
        std::vector<NewTest> tests;
        for (const strength::Addition& addition : additions_.chosen)
            tests.push_back({addition.test, addition.place, reason_for(addition, strength_)});
        try {
            const std::vector<Path> inputs = gate_->add("strengthen", tests);
            for (std::size_t at = 0; at < inputs.size(); ++at) {
                strength_.added.push_back({inputs[at], tests[at].description});
                for (const std::size_t proof : additions_.chosen[at].proofs) strength_.gaps[proof].added = inputs[at];
                for (const std::size_t bound : additions_.chosen[at].bounds) strength_.bounds[bound].added = inputs[at];
            }
        } catch (const InputError& error) {
            strength_.not_added = error.what();
        } catch (const JudgeError& error) {
            strength_.fault = error.what();
        } catch (const Interrupted&) {
            strength_.interrupted = true;
        }
    }

    const StrengthenJob& job_;
    Workspace& workspace_;
    Problem& problem_;
    Engine& engine_;
    Strength& strength_;
    std::mutex mutex_;
    const Warn note_unchecked_ = [this](const std::string& what) {
        const std::lock_guard lock(mutex_);
        if (std::ranges::count(strength_.unchecked, what) == 0) strength_.unchecked.push_back(what);
    };
    Memo memo_;
    const Judge judge_;
    const InputValidators validators_;
    const Places places_;
    const strength::BoundReader reader_;
    std::deque<strength::Solution> solutions_;
    std::deque<strength::Suspect> suspects_;
    strength::TestSet tests_;
    strength::Prover prover_;
    const Path folder_;
    const std::string label_;

    std::vector<Cases> sources_;
    bool is_guess_ = false;
    std::optional<Gate> gate_;
    strength::TestedBounds bounds_;
    strength::GapSearchTally tally_;
    strength::Additions additions_;
};

}  // namespace

StrengthReport strengthen_tests(const StrengthenJob& job, const Events& events) {
    const Clock::time_point start = Clock::now();
    Workspace workspace(job.on, {.reads = Reads::programs}, events);
    Problem& problem = workspace.problem();
    if (job.add) require_test_folder(problem);
    if (job.save) check_save_folder(*job.save);
    if (job.save) problem.secrets.push_back(*job.save);
    problem.secrets.insert(problem.secrets.end(), job.submissions.begin(), job.submissions.end());

    StrengthReport report;
    report.problem = workspace.shared_problem();
    std::optional<Strengthening> strengthening;
    try {
        job.check_outputs(problem, workspace.engine().languages);
        workspace.prepare();
        strengthening.emplace(job, workspace, report).run();
    } catch (const Interrupted&) {
        report.interrupted = true;
    } catch (const JudgeError& error) {
        report.fault = error.what();
    }
    if (strengthening) strengthening->report();
    report.elapsed = since(start);
    return report;
}

}  // namespace gavel
