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
    // The latest part, without its bytes.
    const Report& heading() const { return heading_; }
    bool has_more() { return gather(1); }
    // The report's next record. Throws BadMessage.
    template <typename Value>
    Value next() {
        return decode_message<Value>(next_record(), longest_record);
    }

private:
    static constexpr Bytes longest_record = mebibytes(32);

    // Whether that many bytes are left to read.
    bool gather(std::size_t size);
    std::string_view next_record();

    Report heading_;
    std::optional<std::uint64_t> parts_count_;
    std::map<std::uint64_t, Spool::Entry> parts_;  // those not yet read
    Spool spool_;
    std::string text_;
    std::size_t read_ = 0;
};

}  // namespace gavel::cluster
