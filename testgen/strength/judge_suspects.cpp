#include "testgen/strength/judge_suspects.h"

#include <algorithm>
#include <numeric>

#include "checker/support/parallel.h"
#include "checker/support/random.h"

namespace gavel::strength {
namespace {

constexpr std::size_t new_mutants_a_run = 300;

// The kinds of mistake take turns, so that a run with no time for all still tries each. A mutant that needs a compile
// of its own costs as much as a hundred others, so its turn comes less often.
std::vector<std::size_t> mutation_order(const Solution& solution) {
    const std::vector<Mutation>& all = solution.mutations();
    std::vector<std::size_t> order(all.size());
    std::iota(order.begin(), order.end(), 0);
    Random(0, "mutants").shuffle(order);
    const bool compiles = std::ranges::any_of(all, &Mutation::can_switch);
    std::map<std::pair<Mistake, bool>, std::size_t> last_turn;
    std::vector<std::size_t> turn(all.size());
    for (const std::size_t at : order) {
        const Mutation& mutation = all[at];
        const std::size_t gap = !compiles || mutation.can_switch ? 1 : mutation.needs_large_inputs() ? 3 : 30;
        turn[at] = last_turn[{mutation.kind, mutation.can_switch}] += gap;
    }
    std::ranges::stable_sort(order, {}, [&](std::size_t at) { return turn[at]; });
    return order;
}

// Hands out mutants so that each solution gets a like share of the time. A solution costs a compile and a run on each
// test before its mutants are cheap, so one more joins only when those before it have had a few seconds.
class Turns {
public:
    struct Queue {
        std::deque<Suspect*> waiting;
        Duration spent{};
    };

    Queue& add() {
        constexpr Duration head_start = std::chrono::seconds(2);
        return queues_.emplace_back(Queue{{}, head_start * queues_.size()});
    }

    // False if there is none left.
    template <typename Work>
    bool take(std::size_t most, Work work) {
        // Charged in advance, so that another thread does not wait for the same compile.
        constexpr Duration deposit = std::chrono::seconds(3);
        std::unique_lock lock(mutex_);
        const auto queue = std::ranges::min_element(queues_, {}, [](const Queue& each) {
            const bool is_done = each.waiting.empty() || each.waiting.front()->solution->fails_a_test;
            return std::pair(is_done, each.spent);
        });
        if (taken_ >= most || queue == queues_.end() || queue->waiting.empty()) return false;
        Suspect& suspect = *queue->waiting.front();
        if (suspect.solution->fails_a_test) return false;
        queue->waiting.pop_front();
        queue->spent += deposit;
        ++taken_;
        lock.unlock();
        const Clock::time_point start = Clock::now();
        work(suspect);
        lock.lock();
        queue->spent += since(start) - deposit;
        return true;
    }

private:
    std::mutex mutex_;
    std::deque<Queue> queues_;
    std::size_t taken_ = 0;
};

}  // namespace

void judge_suspects(TestSet& tests, std::deque<Solution>& solutions, std::deque<Suspect>& suspects,
                    const JudgingOptions& options) {
    const std::size_t submissions = suspects.size();
    Turns turns;
    std::size_t recalled = 0;
    for (Solution& solution : solutions) {
        if (solution.mutations().empty()) continue;
        Turns::Queue& queue = turns.add();
        for (const std::size_t mutation : mutation_order(solution)) {
            Suspect& suspect = suspects.emplace_back(solution, mutation);
            if (recalled < options.most_mutants.value_or(SIZE_MAX) && tests.recall(suspect)) {
                ++recalled;
            } else {
                queue.waiting.push_back(&suspect);
            }
        }
    }
    const std::size_t most = std::min(options.most_mutants ? *options.most_mutants - recalled : new_mutants_a_run,
                                      suspects.size() - submissions - recalled);
    std::atomic<std::size_t> done{0};
    const auto count_one = [&] { options.events.progress({Stage::grading, ++done, submissions + most}); };
    const Clock::time_point start = Clock::now();
    parallel_for(options.jobs, submissions, [&](std::size_t at) {
        tests.try_on(suspects[at]);
        count_one();
    });
    const Duration delay = since(start);
    const auto judge_mutant = [&](Suspect& suspect) {
        tests.screen_mutant(suspect, options.deadline + delay);
        if (suspect.status != Status::survived) suspect.release();
        count_one();
    };
    run_workers(options.jobs, [&] {
        while (Clock::now() < options.last_start + delay && turns.take(most, judge_mutant)) {
        }
    });
}

}  // namespace gavel::strength
