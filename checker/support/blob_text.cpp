#include "checker/support/blob_text.h"

#include <sys/mman.h>

namespace gavel {

BlobText::BlobText(const Blob& blob) {
    const Bytes size = blob.size();
    void* const start = size >= kibibytes(128)
                            ? ::mmap(nullptr, size.count, PROT_READ, MAP_PRIVATE | MAP_POPULATE, blob.fd(), 0)
                            : MAP_FAILED;
    if (start == MAP_FAILED) {
        copy_ = blob.head(size);
    } else {
        mapped_ = {static_cast<const char*>(start), size.count};
    }
}

BlobText::~BlobText() {
    if (!mapped_.empty()) ::munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

}  // namespace gavel
