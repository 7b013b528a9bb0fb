#pragma once

#include <memory>

#include "testgen/inputs/input_domain.h"
#include "testgen/tools/validators.h"

namespace gavel {

// One input that was written by hand.
class FileInput final : public InputDomain {
public:
    FileInput(Path file, std::shared_ptr<const InputValidators> validators, Test like)
        : file_(std::move(file)), validators_(std::move(validators)), like_(std::move(like)) {}

    // Throws InputError, as it is the user's file that is at fault.
    Blob make(std::uint64_t /*number*/) const override {
        Blob input = Blob::open(file_);
        if (const auto reason = reject(input)) throw InputError("it is an invalid input: " + *reason);
        return input;
    }

    std::optional<std::string> reject(const Blob& input) const override { return validators_->reject(input, &like_); }
    void shrink(Shrinker& /*shrinker*/) const override {}
    std::optional<std::uint64_t> count() const override { return 1; }

    Words classes() const override { return {file_.filename()}; }
    std::size_t class_of(std::uint64_t /*number*/) const override { return 0; }
    std::string origin(std::uint64_t /*number*/) const override { return file_; }
    std::uint64_t seed_of(std::uint64_t /*number*/) const override { return 0; }

private:
    Path file_;
    std::shared_ptr<const InputValidators> validators_;
    Test like_;
};

}  // namespace gavel
