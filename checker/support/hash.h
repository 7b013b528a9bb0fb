#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "checker/support/blob.h"
#include "checker/support/text.h"

namespace gavel {

// BLAKE2b-256 over a list of fields. Each field's length is hashed too, so ("ab", "c") differs from ("a", "bc").
class Hasher {
public:
    Hasher();
    ~Hasher();

    Hasher& add(std::string_view field);
    Hasher& add(std::uint64_t field);
    Hasher& add(const Words& fields);
    Hasher& add(const Blob& field);  // the same as adding its bytes
    std::string hex() const;

private:
    void update(std::string_view bytes);

    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace gavel
