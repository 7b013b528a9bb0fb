#include "checker/grade/batch/spool.h"

namespace gavel {

Spool::Entry Spool::put(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (tail_.size() > mebibytes(1).count) {
        if (written_ == 0) file_ = Blob::scratch({UINT64_MAX});
        file_.append(tail_);
        written_ += tail_.size();
        tail_.clear();
    }
    const Entry entry{written_ + tail_.size(), {text.size()}};
    tail_ += text;
    return entry;
}

std::string Spool::get(const Entry& entry) const {
    const std::lock_guard lock(mutex_);
    if (entry.offset >= written_) return tail_.substr(entry.offset - written_, entry.size.count);
    return file_.read(entry.offset, entry.size);
}

}  // namespace gavel
