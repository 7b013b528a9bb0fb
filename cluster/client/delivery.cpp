#include "cluster/client/delivery.h"

namespace gavel::cluster {
namespace {

constexpr Bytes longest_record = mebibytes(32);

}  // namespace

void Delivery::add(Report report) {
    if (parts_.contains(report.part) || (parts_count_ && report.part >= *parts_count_)) return;
    parts_[report.part] = spool_.put(report.lines);
    if (report.last) {
        parts_count_ = report.part + 1;
        parts_.erase(parts_.upper_bound(report.part), parts_.end());
    }
    report.lines = std::string();
    if (report.part == parts_.rbegin()->first) heading_ = std::move(report);
}

std::optional<json> Delivery::next_record() {
    std::size_t end = 0;
    while ((end = text_.find('\n', read_)) == std::string::npos) {
        text_.erase(0, std::exchange(read_, 0));
        if (parts_.empty() && text_.empty()) return std::nullopt;
        if (parts_.empty() || text_.size() > longest_record.count) throw BadMessage("a line of a report has no end");
        text_ += spool_.get(parts_.extract(parts_.begin()).mapped());
    }
    const std::size_t start = std::exchange(read_, end + 1);
    return decode(std::string_view(text_).substr(start, end - start), longest_record);
}

}  // namespace gavel::cluster
