#include <atomic>
#include <optional>
#include <thread>

#include "checker/sandbox/gate.h"
#include "checker/support/error.h"
#include "checker/support/interrupt.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

// A run that comes to the gate on a thread of its own, and leaves as soon as it has passed.
class Arrival {
public:
    Arrival(RunGate& gate, const int& job, bool alone)
        : thread_([this, &gate, &job, alone] {
              try {
                  const CancelScope scope(cancellation);
                  const RunGate::Pass pass(gate, &job, alone);
                  passed = true;
              } catch (const Interrupted&) {
                  gave_up = true;
              }
          }) {}
    ~Arrival() { cancellation.cancel(); }

    Cancellation cancellation;
    std::atomic<bool> passed{false};
    std::atomic<bool> gave_up{false};

private:
    std::jthread thread_;
};

TEST(RunGate, ARerunHoldsBackItsOwnJobToItsEndAndNoOther) {
    RunGate gate;
    const int first = 1;
    const int second = 2;
    std::optional<RunGate::Pass> rerun(std::in_place, gate, &first, true);
    Arrival own(gate, first, false);
    Arrival cancelled(gate, first, false);
    Arrival other(gate, second, false);
    Arrival others_rerun(gate, second, true);
    EXPECT_TRUE(eventually([&] { return other.passed && others_rerun.passed; }));
    cancelled.cancellation.cancel();
    EXPECT_TRUE(eventually([&] { return cancelled.gave_up.load(); }));
    EXPECT_FALSE(own.passed);
    rerun.reset();
    EXPECT_TRUE(eventually([&] { return own.passed.load(); }));
}

}  // namespace
}  // namespace gavel::test
