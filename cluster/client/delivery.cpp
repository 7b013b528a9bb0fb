#include "cluster/client/delivery.h"

namespace gavel::cluster {

void Delivery::add(Report report) {
    if (parts_.contains(report.part) || (parts_count_ && report.part >= *parts_count_)) return;
    parts_[report.part] = spool_.put(report.bytes);
    if (report.last) {
        parts_count_ = report.part + 1;
        parts_.erase(parts_.upper_bound(report.part), parts_.end());
    }
    report.bytes = std::string();
    if (report.part == parts_.rbegin()->first) heading_ = std::move(report);
}

bool Delivery::gather(std::size_t size) {
    while (text_.size() - read_ < size && !parts_.empty()) {
        text_.erase(0, std::exchange(read_, 0));
        text_ += spool_.get(parts_.extract(parts_.begin()).mapped());
    }
    return text_.size() - read_ >= size;
}

// It is written as the codec writes a text: its size, and then its bytes.
std::string_view Delivery::next_record() {
    constexpr std::size_t longest_size = 21;
    gather(longest_size);
    Decoder<> start{std::string_view(text_).substr(read_)};
    const std::size_t size = failing_as_bad_message([&] { return start.number(longest_record.count); });
    read_ = text_.size() - start.rest.size();
    if (!gather(size)) throw BadMessage("a report is cut short");
    return std::string_view(text_).substr(std::exchange(read_, read_ + size), size);
}

}  // namespace gavel::cluster
