#include "workflow/strengthen.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "testgen/strength/hunt.h"
#include "testgen/strength/lineup.h"
#include "testgen/strength/summary.h"
#include "testgen/stress/findings.h"
#include "workflow/gen.h"
#include "workflow/stress.h"
#include "workflow/suspects.h"

namespace gavel {
namespace {

// The number of a run on this problem is kept as a stored result's score. A generator's seeds go up by one a case.
std::uint64_t next_run_seed(Store& store, const Problem& problem) {
    constexpr std::uint64_t seeds_a_run = 1'000'000;
    constexpr double most_runs = 2000;  // so that a generator can keep its seed in an int
    const std::string key = Hasher().add("strength runs 1").add(problem.name).hex();
    const std::optional<TestResult> last = store.find(key);
    const double run = last && last->score < most_runs ? last->score.value_or(0) + 1 : 0;
    store.save(key, {.verdict = Verdict::AC, .score = run});
    return 1 + static_cast<std::uint64_t>(run) * seeds_a_run;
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
          store_(engine_.warn),
          judge_(engine_, problem_.rules),
          validators_(job.sources.validator ? InputValidators(engine_, *sources_in(workspace, job.sources).validator)
                                            : InputValidators(engine_, problem_)),
          places_(problem_, validators_),
          reader_(problem_, validators_, places_, job.sources.spec),
          tests_(problem_, judge_, store_, engine_.warn),
          prover_(engine_, problem_, judge_, tests_, places_, solutions_),
          folder_(job.save.value_or(cache_folder("strength"))),
          label_("gap-" + Hasher().add(problem_.name).hex().substr(0, 4)) {}

    void run() {
        gather_solutions(job_, workspace_, solutions_);
        strength_.submissions.tried = strength_.submissions.not_built = gather_submissions(job_, workspace_, suspects_);
        strength_.seed = job_.seed ? *job_.seed : next_run_seed(store_, problem_);
        open_sources();
        const Clock::time_point start = Clock::now();
        const auto at = [&](double share) { return start + scaled(job_.duration, share); };

        bounds_ = reader_.of_tests(workspace_.jobs(), &needed_tests_);
        // The generators come first, and their inputs are those that have left the bounds unreached.
        const InputDomain* const inputs = sources_.empty() || is_guess_ ? nullptr : sources_.back().inputs.get();
        witnesses_ = find_witnesses({reader_, places_, inputs, strength_.seed, at(0.1)}, bounds_);

        const double share = sources_.empty() ? 1 : 0.5;
        const Clock::time_point never = start + std::chrono::years(1);
        line_up(tests_, solutions_, suspects_,
                {job_.most_mutants, job_.most_mutants ? never : at(share), job_.most_mutants ? never : at(share + 0.2),
                 workspace_.jobs(), workspace_.events()});
        if (sources_.empty() || !tests_.failures().empty()) return;

        const Duration left = std::max(job_.duration - since(start), scaled(job_.duration, 0.4));
        hunt(judge_, prover_, solutions_, suspects_,
             {sources_, leads(), can_validate(), left, job_.most_cases, strength_.seed, workspace_.jobs(),
              workspace_.events(), [&](const Case& found) { save(found); }},
             tally_);
        if (!tally_.obstacle.empty() && !sources_.front().inferred) throw JudgeError(tally_.obstacle);
        if (tally_.cases == 0 && !prover_.has_dissent())
            strength_.no_inputs = tally_.obstacle.empty() ? "the reference answered none in the time" : tally_.obstacle;
        if (!job_.add || is_guess_ || prover_.has_dissent()) return;
        additions_ =
            choose_additions(prover_, sources_.front(), places_, reader_, bounds_, witnesses_, workspace_.jobs());
    }

    void report() {
        count_fates(solutions_, suspects_, tests_, is_guess_, strength_);
        strength_.cases = tally_.cases;
        for (const strength::TestSet::Failure& failure : tests_.failures()) {
            const Test& test = problem_.tests[failure.test];
            strength_.disagreements.push_back(
                {failure.solution->name,
                 {0, open_case(problem_.rules, test), failure.run.result, failure.run.output},
                 test.input});
        }
        for (const strength::Dissent& dissent : prover_.dissents()) {
            strength_.disagreements.push_back({dissent.solution, dissent.failure, save(dissent.failure.test)});
            if (dissent.failure.result.verdict == Verdict::JE) strength_.fault = dissent.failure.result.message;
        }
        for (const strength::Proof& proof : prover_.proofs())
            (is_guess_ ? strength_.guesses : strength_.gaps).emplace_back(gap_of(proof)).saved =
                save(proof.failure.test);
        for (const strength::Bound& bound : bounds_) strength_.bounds.push_back(report_of(bound));
        if (strength_.disagreements.empty()) add_tests();
        list_spare_tests();
        const auto place_of = [](const Gap& gap) {
            return std::tuple(gap.mutation.has_value(), gap.program, gap.mutation ? gap.mutation->line : 0);
        };
        std::ranges::stable_sort(strength_.gaps, {}, place_of);
        std::ranges::stable_sort(strength_.guesses, {}, place_of);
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

    // What earlier runs found, smallest first, and then what reaches the bounds.
    std::vector<strength::Lead> leads() const {
        constexpr std::size_t most_saved = 200;
        std::vector<Path> files =
            can_validate() && fs::is_directory(folder_) ? list_folder(folder_) : std::vector<Path>{};
        std::erase_if(files, [&](const Path& file) {
            return !file.filename().native().starts_with(label_) || file.extension() != ".in" ||
                   !fs::is_regular_file(file);
        });
        std::ranges::stable_sort(files, {}, [](const Path& file) { return fs::file_size(file); });
        files.resize(std::min(files.size(), most_saved));
        std::vector<strength::Lead> leads;
        for (const Path& file : files) {
            // The problem may have changed since it was saved, or be another of the same name.
            const Blob input = Blob::open(file);
            if (!sources_.front().inputs->reject(input) && prover_.is_valid(input)) leads.push_back({input, true});
        }
        for (const strength::Witness& witness : witnesses_) leads.push_back({witness.input});
        return leads;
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
        std::vector<Path> added;
        for (const strength::Addition& addition : additions_) {
            const std::string reason = reason_for(addition, strength_);
            const Path input = added.emplace_back(write_addition(problem_, addition, reason));
            strength_.added.push_back({input, reason});
            for (const std::size_t proof : addition.proofs) strength_.gaps[proof].added = input;
            for (const std::size_t bound : addition.bounds) strength_.bounds[bound].added = input;
            const Group& group = problem_.groups[addition.place->like.group];
            if (problem_.rules.scored &&
                (group.aggregation == Aggregation::sum || group.aggregation == Aggregation::average))
                engine_.warn(fmt::format("each test of {} has points of its own, so the new tests change its scores",
                                         addition.place->name));
        }
        copy_to_including_groups(job_.on, problem_, added, workspace_.events());
    }

    void list_spare_tests() {
        if (strength_.interrupted || strength_.fault || strength_.mutants.caught + strength_.submissions.caught == 0)
            return;
        for (std::size_t test = 0; test < problem_.tests.size(); ++test) {
            if (!problem_.tests[test].sample && !tests_.has_caught_any(test) &&
                std::ranges::count(needed_tests_, test) == 0)
                strength_.spare_tests.push_back(problem_.tests[test].name);
        }
    }

    const StrengthenJob& job_;
    Workspace& workspace_;
    Problem& problem_;
    Engine& engine_;
    Strength& strength_;
    Store store_;
    const Judge judge_;
    const InputValidators validators_;
    const strength::Places places_;
    const strength::BoundReader reader_;
    std::deque<strength::Solution> solutions_;
    std::deque<strength::Suspect> suspects_;
    strength::TestSet tests_;
    strength::Prover prover_;
    const Path folder_;
    const std::string label_;

    std::vector<Cases> sources_;
    bool is_guess_ = false;
    std::vector<strength::Bound> bounds_;
    std::vector<std::size_t> needed_tests_;  // for the bounds that they reach
    std::vector<strength::Witness> witnesses_;
    strength::HuntTally tally_;
    std::vector<strength::Addition> additions_;
};

}  // namespace

StrengthReport strengthen_tests(const StrengthenJob& job, const Events& events) {
    const Clock::time_point start = Clock::now();
    Workspace workspace(job.on, {.reads = Reads::programs}, events);
    Problem& problem = workspace.problem();
    if (job.add) check_can_add_test(problem);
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
