#pragma once

#include <string>
#include <string_view>

#include "checker/support/blob.h"

namespace gavel {

// All of a Blob as one text. A large one is mapped and not copied, so its file must not shrink meanwhile.
class BlobText {
public:
    explicit BlobText(const Blob& blob);
    BlobText(const BlobText&) = delete;
    BlobText& operator=(const BlobText&) = delete;
    ~BlobText();

    std::string_view view() const { return mapped_.empty() ? copy_ : mapped_; }

private:
    std::string copy_;
    std::string_view mapped_;
};

}  // namespace gavel
