#include "testgen/tools/reach.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/call_verdict.h"
#include "checker/support/blob_text.h"
#include "testgen/spec/digits.h"

namespace gavel {

ReferenceReach::Weight ReferenceReach::weigh(const Blob& input) const {
    constexpr std::size_t longest_number = 19;
    std::size_t values = 0;
    std::size_t magnitude = 0;
    std::size_t length = 0;
    bool is_number = true;
    bool in_string = false;
    const BlobText whole(input);
    const std::string_view text = whole.view();
    for (std::size_t at = 0; at < text.size(); ++at) {
        const std::size_t digits = text.size() - at > 8 ? spec::read_up_to_eight(&text[at]).count : 0;
        length += digits;
        at += digits;
        const char byte = text[at];
        const bool is_quote = byte == '"' || byte == '\'';
        in_string = in_string != is_quote;
        if (byte == ' ' || byte == '\n' || (of_calls_ && (is_quote || (!in_string && contains(",[]()", {&byte, 1}))))) {
            is_number = is_number && length <= longest_number;
            values += is_number ? std::min<std::size_t>(length, 1) : length;
            if (is_number) magnitude = std::max(magnitude, length);
            length = 0;
            is_number = true;
        } else if (byte != '-') {
            is_number = is_number && ((byte >= '0' && byte <= '9') || byte == '.');
            ++length;
        }
    }
    return {static_cast<double>(values), static_cast<double>(magnitude)};
}

// With a margin, so that a few slow runs are enough to find the edge.
bool ReferenceReach::is_like_one_of(const std::vector<Weight>& others, Weight weight) const {
    return std::ranges::any_of(others, [&](const Weight& other) {
        if (patient_) return weight.covers(other) || weight.values > 8 * other.values + 1000;
        const bool is_large = other.values > 1000;
        return weight.values >= other.values * (is_large ? 0.3 : 0.8) &&
               (weight.values > 8 * other.values || weight.magnitude >= other.magnitude * (is_large ? 0 : 0.7));
    });
}

std::string ReferenceReach::reason_not_to_ask(Weight weight, bool sparingly) {
    const std::lock_guard lock(mutex_);
    const bool has_managed =
        patient_ && std::ranges::any_of(answered_, [&](Weight done) { return done.covers(weight); });
    if (!has_managed && is_like_one_of(failed_, weight))
        return "the reference was not asked, as it had failed on an input of about that size or less";
    const bool had_its_share = spent_slowly_ > std::chrono::seconds(5) + since(started_) / 3;
    const bool is_a_risk =
        !failed_.empty() && (weight.values > 2 * quick_.values || weight.magnitude > quick_.magnitude + 1);
    if (sparingly && !patient_ && had_its_share && (is_a_risk || is_like_one_of(slow_, weight)))
        return "the slow reference was not asked, to save time; with --cases N it is";
    return "";
}

Case ReferenceReach::solve(const AnswerMaker& answers, const Case& test, bool sparingly, Unanswered& why) {
    constexpr Duration quick = std::chrono::milliseconds(300);
    const Weight weight = weigh(test.input);
    Case unanswered{test.input, {}, test.options, false};
    why = {reason_not_to_ask(weight, sparingly)};
    if (!why.reason.empty()) return unanswered;
    const Clock::time_point start = Clock::now();
    try {
        Case answered = answers.solve(test.input, test.options);
        const std::lock_guard lock(mutex_);
        if (std::ranges::none_of(answered_, [&](Weight done) { return done.covers(weight); }))
            answered_.push_back(weight);
        if (const Duration took = since(start); took <= quick) {
            quick_ = {std::max(quick_.values, weight.values), std::max(quick_.magnitude, weight.magnitude)};
        } else {
            spent_slowly_ += took;
            if (weight.values > 12 && !is_like_one_of(slow_, weight)) slow_.push_back(weight);
        }
        return answered;
    } catch (const ReferenceFailed& failure) {
        if (weight.values <= 12 && weight.magnitude <= 2 && (!failure.broke_a_limit || weight.values <= 4)) throw;
        if (of_calls_ && says_no_call_fits(failure.what())) throw;
        const std::lock_guard lock(mutex_);
        // A crash need have nothing to do with the size, so where it costs little the reference is asked again.
        if (failure.broke_a_limit || since(start) > 3 * quick) {
            failed_.push_back(weight);
            spent_slowly_ += since(start);
        }
        std::string& reason = failure.broke_a_limit ? first_broken_limit_ : first_crash_;
        if (reason.empty()) {
            reason = fmt::format("the reference {}, first on an input of {}:\n{}",
                                 failure.broke_a_limit ? "broke a limit (see --tool-time-limit)" : "crashed",
                                 format_size(test.input.size()), failure.what());
        }
        why = {reason, failure.broke_a_limit ? "" : failure.what()};
        return unanswered;
    }
}

}  // namespace gavel
