#pragma once

#include "testgen/stress/stress.h"

namespace gavel {

// The tally of an exhaustive search, kept in the cache so that the same search can go on from it.
class Checkpoint {
public:
    Checkpoint(const StressTest& tester, const StressOptions& options);

    // Nothing if there is none, or if it is damaged.
    std::optional<Tally> load() const;
    void save(const Tally& tally);
    // Cheap enough to call for every case.
    void save_if_due(const Tally& tally);
    void remove() const;

private:
    const Cases& cases_;
    Path path_;
    Clock::time_point saved_ = Clock::now();
};

}  // namespace gavel
