#pragma once

#include <map>
#include <optional>
#include <string>

#include "checker/grade/batch/spool.h"
#include "cluster/messages.h"

namespace gavel::cluster {

// The parts of one worker's report on one job. They may come twice, and in any order.
class Delivery {
public:
    void add(Report report);
    bool is_whole() const { return parts_count_ && parts_.size() == *parts_count_; }
    // The latest part, without its lines.
    const Report& heading() const { return heading_; }
    // The report's next line; nothing after the last. Throws BadMessage.
    std::optional<json> next_record();

private:
    Report heading_;
    std::optional<std::uint64_t> parts_count_;
    std::map<std::uint64_t, Spool::Entry> parts_;  // those not yet read
    Spool spool_;
    std::string text_;
    std::size_t read_ = 0;
};

}  // namespace gavel::cluster
