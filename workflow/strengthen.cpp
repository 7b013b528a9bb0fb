#include "workflow/strengthen.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "testgen/gate/reference.h"
#include "testgen/inputs/wider_draft.h"
#include "testgen/strength/additions.h"
#include "testgen/strength/gap_search.h"
#include "testgen/strength/slow_suspects.h"
#include "workflow/saved_findings.h"
#include "workflow/stress.h"
#include "workflow/suspects.h"

namespace gavel {
namespace {

// A generator's seeds go up by one a case.
std::uint64_t next_run_seed(Store& store, const Problem& problem) {
    constexpr std::uint64_t seeds_a_run = 1'000'000;
    constexpr std::uint64_t most_runs = 2000;  // so that a generator can keep its seed in an int
    const auto key = store_key<std::uint64_t>("strengthen runs", problem.name);
    const std::uint64_t run = store.find(key).value_or(0);
    store.save(key, (run + 1) % most_runs);
    return 1 + run * seeds_a_run;
}

Problem with_new_tests_in(Problem problem, const Place& place) {
    problem.new_test_options = place.like.options;
    return problem;
}

// One run. Whatever stops it, report() tells what it had found.
class Strengthening {
public:
    Strengthening(const StrengthenJob& job, Workspace& workspace, StrengthReport& report)
        : job_(job), workspace_(workspace), report_(report) {}

    void run() {
        const unsigned jobs = workspace_.jobs();
        report_.isolation = engine_.sandbox.isolation();
        std::optional<Gate> gate;
        if (job_.add)
            gate.emplace(engine_, problem_, GateOptions{given_.spec, given_.validator, jobs, false, &subject_.store});
        for (const std::string& skipped : validators_.skipped())
            subject_.note_unchecked("the inputs, by the validator " + skipped);
        const std::optional<Source> main = gather_solutions(job_, workspace_, subject_);
        if (!given_.reference) last_sources_.reference = main;
        gather_submissions(job_, workspace_, subject_);
        report_.seed = job_.seed ? *job_.seed : next_run_seed(subject_.store, problem_);
        open_sources();
        for (strength::Solution& solution : subject_.solutions) tests_.try_on(solution);
        const Clock::time_point start = Clock::now();

        const strength::BoundReader reader(problem_, validators_, places_, given_.spec);
        bounds_ = reader.of_tests(jobs);
        for (const std::string& what : bounds_.unchecked) subject_.note_unchecked(what);
        widen_sources(start + job_.duration / 4);
        // The generators come first, and their inputs are those that have left the bounds unreached.
        const InputDomain* const inputs = sources_.empty() || is_guess_ ? nullptr : sources_.back().inputs.get();
        strength::Prover prover(subject_, tests_);
        const auto is_usable = [&](const strength::PlacedInput& each) {
            return inputs == nullptr || subject_.answers_in_doubt ||
                   prover.agreed_case(sources_.front(), each.input, *each.place);
        };
        const std::vector<strength::PlacedInput> at_bounds = strength::find_boundary_inputs(
            reader, inputs, report_.seed, Clock::now() + job_.duration / 10, is_usable, bounds_.bounds);

        tests_.judge_suspects(job_.most_mutants, scaled(job_.duration, sources_.empty() ? 1 : 0.45));
        if (sources_.empty() || subject_.answers_in_doubt) return;
        if (given_.reference && job_.add) {
            if (const auto failure = reference_fails_tests(engine_, problem_, *given_.reference, subject_.store, jobs))
                throw JudgeError(*failure);
        }

        const std::string obstacle = find_gaps(prover, at_bounds, start + job_.duration);
        if (report_.disagreements.empty()) {
            if (!obstacle.empty() && !sources_.front().inferred) throw JudgeError(obstacle);
            if (report_.cases == 0)
                report_.no_inputs = obstacle.empty() ? "the reference answered none in the time" : obstacle;
        }
        if (gate && !is_guess_ && !subject_.answers_in_doubt)
            add_missing_tests(subject_, prover, *gate, sources_.front(), reader, bounds_.bounds, at_bounds);
    }

    void report() {
        subject_.summarise(is_guess_);
        for (auto* const list : {&report_.gaps, &report_.guesses}) {
            for (Counterexample& each : *list) each.saved = save(label_, each.failure.test);
        }
        // With no answer beside it, nothing takes a hole's input for a test.
        for (Counterexample& each : report_.disagreements) {
            if (!each.on_stored_test) each.saved = save(hole_label_, {each.failure.test.input, {}, {}, false});
        }
        report_.bounds.assign(bounds_.bounds.begin(), bounds_.bounds.end());
        if (problem_.new_test_folder.empty()) report_.not_added = "the problem has no folder that can take new tests";
        if (!report_.has_open_gaps()) report_.not_added.clear();
        if (report_.interrupted || report_.fault || report_.answers_in_doubt) return;
        if (report_.mutants.caught + report_.submissions.caught > 0)
            report_.spare_tests = tests_.spare_tests(bounds_.needed_tests);
    }

private:
    // A package's generators made its tests, so they share their blind spots. Inputs like the tests then join them.
    void open_sources() {
        CaseSources& sources = last_sources_;
        sources.seed = report_.seed;
        try {
            sources.fill_in_from(problem_);
            for (const strength::Solution& solution : subject_.solutions) {
                if (solution.role != strength::Solution::Role::accepted_reference) continue;
                sources.reach_time = 2 * solution.limits.cpu;  // it is no brute force, so to wait longer is to hang
                if (sources.generators.empty()) sources.tool_time = *sources.reach_time;
            }
            sources_.push_back(stress_cases(engine_, widest_, sources));
            report_.reference = sources.reference ? sources.reference->path.filename() : "";
            if (!sources.generators.empty() && given_.generators.empty() && !sources.spec &&
                validators_.is_complete()) {
                sources.generators.clear();
                sources.from_tests = true;
                sources_.push_back(stress_cases(engine_, widest_, sources));
            }
        } catch (const InputError& error) {
            if (given_.spec || given_.reference || !given_.where.empty() || problem_.spec) throw;
            if (sources_.empty()) report_.no_inputs = error.what();
        }
        is_guess_ = !sources_.empty() && sources_.front().inferred && sources_.front().inferred->is_guess;
        if (is_guess_) report_.no_inputs = problem_.name + " has no validator or spec to say which inputs are valid";
    }

    // Inputs like the tests are no larger than the tests, so those of a wider draft join them.
    void widen_sources(Clock::time_point deadline) {
        if (sources_.empty() || !sources_.back().inferred || is_guess_ || problem_.rules.function) return;
        const spec::Spec* const draft = sources_.back().inputs->spec();
        if (draft == nullptr) return;
        spec::Values known;
        for (const strength::Bound& bound : bounds_.bounds) {
            if (const auto value = spec::as_integer(bound.value)) known.push_back(*value);
        }
        CaseSources sources = last_sources_;
        sources.from_tests = false;
        const auto is_valid = [&](const Blob& input) { return places_.allows(places_.widest(), input); };
        sources.spec = SpecText{"the draft", widened_draft(*draft, is_valid, known, report_.seed, deadline)};
        if (sources.spec->text != draft->text) sources_.push_back(stress_cases(engine_, widest_, sources));
    }

    // The submissions that should fail come first: with the cheap inputs, which leave few for the search for growth,
    // and then with all. Returns why no more cases could be made, if so.
    std::string find_gaps(strength::Prover& prover, const std::vector<strength::PlacedInput>& at_bounds,
                          Clock::time_point end) {
        std::vector<Blob> known = saved_inputs();
        std::mutex mutex;
        const auto on_gap = [&](const Case& found) {
            save(label_, found);
            const std::lock_guard lock(mutex);
            known.push_back(found.input);
        };
        const auto judge = [&](InputSearch& search, bool for_let_through, Bytes largest, Duration time) {
            for (const Blob& input : known) search.suggest(input);
            for (const strength::PlacedInput& each : at_bounds) {
                if (each.input.size() <= largest) search.suggest(each.input);
            }
            return search_for_gaps(subject_, prover, search, {for_let_through, can_validate(), time, on_gap});
        };
        const auto time_left = [&](double least_share) {
            return std::max(std::chrono::duration_cast<Duration>(end - Clock::now()),
                            scaled(job_.duration, least_share));
        };
        const auto is_mutant = [](const strength::Suspect& each) {
            return each.solution != nullptr && each.status == strength::Status::survived;
        };
        constexpr Bytes any_size{UINT64_MAX};
        std::vector<const Cases*> sources;
        sources.reserve(sources_.size());
        for (const Cases& source : sources_) sources.push_back(&source);

        InputSearch for_submissions(sources, report_.seed, job_.most_cases);
        judge(for_submissions, true, largest_small_input, scaled(job_.duration, 0.25));
        for (const Case& found : find_time_outs(prover)) on_gap(found);
        const double share = std::ranges::any_of(subject_.suspects, is_mutant) ? 0.7 : 0.9;
        judge(for_submissions, true, any_size, scaled(time_left(0.35), share));
        InputSearch for_the_rest(sources, report_.seed, job_.most_cases);
        return judge(for_the_rest, false, any_size, time_left(0.15));
    }

    std::vector<Case> find_time_outs(strength::Prover& prover) {
        constexpr std::uint64_t patterns_for_a_case = 20;
        if (is_guess_) return {};
        return search_for_time_outs(
            subject_, prover, sources_.back(),
            {.seed = report_.seed,
             .duration = scaled(job_.duration, 0.3),
             .most_patterns = std::min(job_.most_cases, UINT64_MAX / patterns_for_a_case) * patterns_for_a_case,
             .jobs = workspace_.jobs(),
             .events = workspace_.events()});
    }

    // What earlier runs found, smallest first.
    std::vector<Blob> saved_inputs() const {
        constexpr std::size_t most_saved = 200;
        if (!can_validate() || !fs::is_directory(folder_)) return {};
        std::vector<Path> files = list_folder(folder_);
        std::erase_if(files, [&](const Path& file) {
            const std::string name = file.filename();
            const bool is_gap = name.starts_with(label_) && name.ends_with(".in");
            return !(is_gap || (name.starts_with(hole_label_) && name.ends_with(".txt"))) || !fs::is_regular_file(file);
        });
        std::ranges::stable_sort(files, {}, [](const Path& file) { return fs::file_size(file); });
        files.resize(std::min(files.size(), most_saved));
        std::vector<Blob> inputs;
        for (const Path& file : files) {
            // The problem may have changed since it was saved, or be another of the same name.
            const Blob input = Blob::open(file);
            if (!sources_.front().inputs->reject(input) && subject_.is_valid(input)) inputs.push_back(input);
        }
        return inputs;
    }

    bool can_validate() const { return validators_.is_complete() || given_.spec; }

    Path save(const std::string& label, const Case& test) const {
        try {
            return save_case(folder_, label, test);
        } catch (const std::runtime_error& error) {
            engine_.warn(fmt::format("an input is not saved: {}", error.what()));
            return {};
        }
    }

    const StrengthenJob& job_;
    Workspace& workspace_;
    StrengthReport& report_;
    const Problem& problem_ = *report_.problem;
    Engine& engine_ = workspace_.engine();
    const CaseSources given_ = sources_in(workspace_, job_.sources);
    const Runner runner_{engine_, problem_, &workspace_.store(), workspace_.jobs()};
    const InputValidators validators_ =
        given_.validator ? InputValidators(engine_, *given_.validator) : InputValidators(engine_, problem_);
    const Places places_{problem_, validators_};
    const Problem widest_ = with_new_tests_in(problem_, places_.widest());  // the search draws its cases for this
    strength::Subject subject_{runner_, workspace_.store(), places_, workspace_.events(), report_};
    strength::TestSet tests_{subject_};
    const Path folder_ = job_.save.value_or(cache_folder("strength"));
    const std::string mark_ = Hasher().add(problem_.name).hex().substr(0, 4);
    const std::string label_ = "gap-" + mark_;
    const std::string hole_label_ = "hole-" + mark_;

    std::vector<Cases> sources_;
    CaseSources last_sources_ = given_;  // what the last of them was opened with
    bool is_guess_ = false;
    strength::TestedBounds bounds_;
};

}  // namespace

StrengthReport strengthen_tests(const StrengthenJob& job, const Events& events) {
    const Clock::time_point start = Clock::now();
    ProblemOptions on = job.on;
    on.hidden.insert(on.hidden.end(), job.submissions.begin(), job.submissions.end());
    if (job.save) on.hidden.push_back(*job.save);
    Workspace workspace(on, {.reads = Reads::programs}, events);
    if (job.add) require_test_folder(workspace.problem());
    if (job.save) check_save_folder(*job.save);

    StrengthReport report;
    report.problem = workspace.shared_problem();
    std::optional<Strengthening> strengthening;
    try {
        job.check_outputs(workspace.problem(), workspace.engine().languages);
        report.problem = workspace.prepared();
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
