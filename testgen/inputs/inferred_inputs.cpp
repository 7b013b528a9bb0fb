#include "testgen/inputs/inferred_inputs.h"

#include <fmt/core.h>

#include <mutex>

#include "testgen/arguments/stored_calls.h"
#include "testgen/infer/stored_inputs.h"
#include "testgen/infer/vary_tokens.h"
#include "testgen/inputs/wider_draft.h"

namespace gavel {
namespace {

class InferredInputs final : public InputDomain {
public:
    InferredInputs(const std::vector<infer::StoredInput>& inputs, SpecInputs::Setting setting, bool widens,
                   std::string& text)
        : InputDomain(setting.filter), setting_(std::move(setting)), widens_(widens) {
        for (const infer::StoredInput& input : inputs) samples_.emplace_back(input.read());
        const infer::Draft draft = infer::draft_spec(inputs);
        if (draft.text.empty()) return;
        for (const infer::Sample& sample : samples_) setting_.examples.push_back(Blob::of(sample.text()));
        as_seen_ = inputs_of(draft.text, setting_.seed);
        if (!is_guess()) loose_ = inputs_of(draft.loose, Random(setting_.seed, "loose").next());
        if (as_seen_) text = draft.text;
        if (is_extreme()) widest();  // its first case needs it, and the search's time has not begun
    }

    Blob make(std::uint64_t number) const override {
        Blob input = first_valid(
            200, "like the stored tests", "check the validator, or give --gen PROGRAM or --spec SPEC",
            [&](std::uint64_t attempt) { return Blob::of(draw(number, attempt)); },
            [&](const Blob& drawn) { return is_guess() ? reject(drawn) : filter_.reject_drawn(drawn); });
        if (as_seen_) as_seen_->note_bounds(input);
        return input;
    }

    std::optional<std::string> reject(const Blob& input) const override {
        if (auto reason = is_guess() && as_seen_ ? as_seen_->reject(input) : std::nullopt) return reason;
        return filter_.reject(input);
    }

    void shrink(Shrinker& shrinker) const override {
        for (const SpecInputs* const draft : {loose_.get(), as_seen_.get()}) {
            if (draft != nullptr && !draft->reject(shrinker.smallest())) return draft->shrink(shrinker);
        }
        if (loose_ && !widest()->reject(shrinker.smallest())) return widest()->shrink(shrinker);
        InputDomain::shrink(shrinker);
    }

    std::optional<Blob> vary(const Blob& input, std::uint64_t number) const override {
        const std::optional<Blob> varied = as_seen_ ? as_seen_->vary(input, number) : std::nullopt;
        return varied && reject(*varied) ? input : varied;
    }

    std::optional<Blob> with_value(const Blob& input, std::int64_t value, std::uint64_t number) const override {
        const std::optional<Blob> changed =
            as_seen_ ? (loose_ ? loose_ : as_seen_)->with_value(input, value, number) : std::nullopt;
        return changed && !reject(*changed) ? changed : std::nullopt;
    }

    std::vector<spec::Bound> sizes_of(const Blob& input) const override {
        if (!as_seen_) return InputDomain::sizes_of(input);
        return (!loose_ ? as_seen_.get() : is_extreme() ? widest() : loose_.get())->sizes_of(input);
    }

    std::vector<spec::Bound> bounds() const override { return as_seen_ ? as_seen_->bounds() : InputDomain::bounds(); }
    Origin origin(std::uint64_t number) const override {
        const bool is_full_size = as_seen_ && as_seen_->origin(is_guess() ? number : number / 2).full_size;
        return {.seed = setting_.seed, .full_size = is_full_size};
    }
    bool grows() const override { return true; }
    const spec::Spec* spec() const override {
        return loose_ ? widest()->spec() : as_seen_ ? as_seen_->spec() : nullptr;
    }

private:
    bool is_guess() const { return !filter_.is_complete(); }
    bool is_extreme() const { return setting_.order == SpecInputs::Order::extreme; }

    // The loose draft, with the validators' own limits. Finding those takes many runs, so it waits until it is needed.
    const SpecInputs* widest() const {
        if (!widens_ || !loose_) return loose_.get();
        const std::lock_guard lock(mutex_);
        if (!wider_) {
            const auto is_valid = [&](const Blob& input) { return !filter_.reject(input); };
            const Clock::time_point deadline = Clock::now() + std::chrono::seconds(5);
            const std::string text = widened_draft(*loose_->spec(), is_valid, {}, setting_.seed, deadline);
            wider_ = text == loose_->spec()->text ? nullptr : inputs_of(text, Random(setting_.seed, "wider").next());
        }
        return *wider_ ? wider_->get() : loose_.get();
    }

    // Null if the draft's rules are too tight to draw from.
    std::unique_ptr<const SpecInputs> inputs_of(const std::string& draft, std::uint64_t seed) const {
        spec::Spec spec = spec::parse_spec(draft, "the draft");
        try {
            return std::make_unique<const SpecInputs>(
                std::move(spec),
                SpecInputs::Setting{.seed = seed, .order = setting_.order, .examples = setting_.examples});
        } catch (const InputError&) {
            return nullptr;
        }
    }

    // The two drafts take turns. Small edits of stored tests come now and then, and whenever the drafts keep being
    // rejected.
    std::string draw(std::uint64_t number, std::uint64_t attempt) const {
        constexpr std::uint64_t before_widening = 50;  // most bugs show by then
        Random random(Random(setting_.seed, "tokens").next() + number, std::to_string(attempt));
        if (is_guess()) return as_seen_ ? as_seen_->draw(number, attempt) : infer::mix_tokens(samples_, random);
        if (!as_seen_ || (number > 20 && number % 7 == 0) || (attempt > 4 && attempt % 2 == 1))
            return infer::vary_tokens(samples_, random);
        const bool is_loose = loose_ && (number + attempt) % 2 == 0 && attempt < 4;
        const bool is_wider = attempt < 2 && (is_extreme() || number >= before_widening);
        const SpecInputs* const draft = !is_loose ? as_seen_.get() : is_wider ? widest() : loose_.get();
        return draft->draw(number / 2 + (attempt > 4 ? attempt / 2 : 0), attempt);
    }

    SpecInputs::Setting setting_;
    std::vector<infer::Sample> samples_;         // the smallest first
    std::unique_ptr<const SpecInputs> as_seen_;  // null if there is no draft
    std::unique_ptr<const SpecInputs> loose_;    // null too for a guess
    bool widens_;
    mutable std::mutex mutex_;
    mutable std::optional<std::unique_ptr<const SpecInputs>> wider_;  // once sought; null if the loose one is as wide
};

// With no draft there is no way, as tokens that are moved about in a call give no call.
SharedInputs inferred_calls(const Problem& problem, const std::vector<infer::StoredInput>& stored,
                            SpecInputs::Setting setting, const TupleDepths& tuples, std::string& text) {
    const Signature signature = signature_of(*problem.rules.function);
    const infer::Draft draft = arguments::draft_spec(stored, signature);
    if (draft.text.empty()) {
        throw InputError(fmt::format("no spec fits the calls of {}: {}; give --gen PROGRAM or --spec SPEC",
                                     problem.name, draft.why_none));
    }
    text = draft.text;
    for (const infer::StoredInput& call : stored) setting.examples.push_back(Blob::of(call.read()));
    const auto calls = std::make_shared<const SpecCalls>(SpecText{"the draft", text}, signature, tuples);
    return inputs_of_spec(spec::parse_spec(calls->text().text, "the draft"), std::move(setting), calls);
}

}  // namespace

SharedInputs inferred_inputs(const Problem& problem, SpecInputs::Setting setting, const TupleDepths& tuples,
                             bool widens, std::string& draft) {
    const std::vector<infer::StoredInput> inputs = infer::some_of(infer::stored_inputs(problem));
    if (!inputs.empty() && problem.rules.function)
        return inferred_calls(problem, inputs, std::move(setting), tuples, draft);
    if (!inputs.empty()) return std::make_shared<InferredInputs>(inputs, std::move(setting), widens, draft);
    throw InputError(problem.name +
                     " has no stored input of at most 64 MiB to vary; give --gen PROGRAM or --spec SPEC");
}

}  // namespace gavel
