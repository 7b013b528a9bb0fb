#include "checker/support/hash.h"

#include <endian.h>
#include <sodium.h>

#include "checker/support/error.h"

namespace gavel {

struct Hasher::State {
    crypto_generichash_state blake;
};

Hasher::Hasher() : state_(std::make_unique<State>()) {
    static const int started = sodium_init();
    if (started < 0) throw JudgeError("libsodium did not start");
    crypto_generichash_init(&state_->blake, nullptr, 0, crypto_generichash_BYTES);
}

Hasher::~Hasher() = default;

void Hasher::update(std::string_view bytes) {
    crypto_generichash_update(&state_->blake, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
}

Hasher& Hasher::add(std::uint64_t field) {
    const std::uint64_t portable = htole64(field);
    update({reinterpret_cast<const char*>(&portable), sizeof portable});
    return *this;
}

Hasher& Hasher::add(std::string_view field) {
    add(field.size()).update(field);
    return *this;
}

Hasher& Hasher::add(const Words& fields) {
    add(fields.size());
    for (const std::string& field : fields) add(field);
    return *this;
}

Hasher& Hasher::add(const Blob& field) {
    add(field.size().count);
    field.for_each_chunk([this](std::string_view chunk) { update(chunk); });
    return *this;
}

std::string Hasher::hex() const {
    State copy = *state_;
    unsigned char digest[crypto_generichash_BYTES];
    crypto_generichash_final(&copy.blake, digest, sizeof digest);
    char text[2 * sizeof digest + 1];
    return sodium_bin2hex(text, sizeof text, digest, sizeof digest);
}

}  // namespace gavel
