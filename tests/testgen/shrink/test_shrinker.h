#pragma once

#include <gtest/gtest.h>

#include <functional>
#include <string>
#include <utility>

#include "testgen/shrink/shrinker.h"

namespace gavel::test {

// Takes for a failure whatever a test of the text says.
class TestShrinker final : public Shrinker {
public:
    using Fails = std::function<bool(const std::string&)>;

    TestShrinker(std::string input, Fails fails) : input_(std::move(input)), fails_(std::move(fails)) {}

    Blob smallest() const override { return Blob::of(input_); }
    std::optional<std::size_t> first_failing(std::size_t count,
                                             const std::function<Blob(std::size_t)>& input) override {
        for (std::size_t index = 0; index < count; ++index) {
            const std::string text = input(index).text();
            if (!fails_(text)) continue;
            input_ = text;
            return index;
        }
        return std::nullopt;
    }
    void try_next_inputs(std::uint64_t /*count*/) override {}
    bool has_time() override { return true; }
    bool wants_halves_only() override { return false; }
    void warn(const std::string& message) const override { ADD_FAILURE() << message; }

private:
    std::string input_;
    Fails fails_;
};

}  // namespace gavel::test
