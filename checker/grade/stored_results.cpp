#include "checker/grade/stored_results.h"

#include <sys/utsname.h>

#include <algorithm>

#include "checker/support/hash.h"

namespace gavel {
namespace {

// An interactor's rejection can outrank a time-out, so the verdict alone does not tell.
bool ended_in_time(const TestResult& result, const Limits& limits) {
    return (result.verdict == Verdict::AC || result.verdict == Verdict::WA) && result.cpu <= limits.cpu &&
           result.wall <= limits.wall();
}

}  // namespace

bool may_get(const Example& example, Verdict verdict, const Test& test) {
    return std::ranges::all_of(example.expectations, [&](const Expectation& expectation) {
        return expectation.permitted.empty() || expectation.permitted.contains(verdict) ||
               !expectation.covers(test.name);
    });
}

Trust trust_expected_of(const Example& example) {
    // Only the start of a long message is stored, and the text that is expected may come later.
    const auto awaits_text = [](const Expectation& one) { return !one.message.empty(); };
    const bool needs_message = std::ranges::any_of(example.expectations, awaits_text);
    return [&example, needs_message](const TestResult& known, const Test& test) {
        if (needs_message && !known.full_message.empty()) return false;
        return known.verdict == Verdict::AC || may_get(example, known.verdict, test) ||
               (known.verdict == Verdict::WA && !known.stored);
    };
}

const std::string& host_name() {
    static const std::string name = [] {
        utsname host{};
        ::uname(&host);
        return std::string(host.nodename);
    }();
    return name;
}

CaseHashes hashes_of(const JudgingRules& rules, const Test& test, Store* store) {
    if (store == nullptr || test.in_memory) return hashes_of(open_case(rules, test));
    const std::string name = encode(test.input, test.answer, rules.clean_test_files, rules.raw_input);
    auto hashes = decode<CaseHashes>(store->once(name, [&] { return encode(hashes_of(open_case(rules, test))); }));
    hashes.options = hash_of_options(*test.options);
    return hashes;
}

StoredResults::StoredResults(const Problem& problem, Store* store)
    : problem_(problem), store_(store), hashed_(problem.tests.size()) {}

const CaseHashes& StoredResults::hashes(std::size_t test) const {
    Hashed& hashed = hashed_[test];
    const std::lock_guard lock(hashed.mutex);
    if (!hashed.hashes) hashed.hashes = hashes_of(problem_.rules, problem_.tests[test], store_);
    return *hashed.hashes;
}

// The keys of one program sort together, so its results touch few pages of the store's index.
StoreKey<TestResult> StoredResults::key(const std::string& program, Duration time_limit, std::size_t test) const {
    constexpr std::size_t half = 32;
    // In one process, it depends on being a sample which calls came before.
    const bool apart = in_one_process(problem_.rules) && problem_.tests[test].sample;
    return {store_key<TestResult>(apart ? "sample run" : "run", program, time_limit).hash.substr(0, half) +
            Hasher().add(encode(hashes(test))).hex().substr(0, half)};
}

std::optional<TestResult> StoredResults::find(const std::string& program, const Limits& limits, std::size_t test,
                                              const Trust& trust) const {
    if (store_ == nullptr) return std::nullopt;
    for (const Duration time_limit : {Duration{}, limits.cpu}) {
        const StoreKey<TestResult> place = key(program, time_limit, test);
        bool earlier = false;
        std::optional<TestResult> known = store_->find(place, &earlier);
        if (!known || (time_limit == Duration{} && !ended_in_time(*known, limits))) continue;
        known->stored = earlier;
        if (trust(*known, problem_.tests[test])) return known;
        if (earlier) store_->forget(place);
    }
    return std::nullopt;
}

std::string StoredResults::following(const std::string& program, std::size_t test, Verdict verdict) const {
    if (store_ == nullptr || !in_one_process(problem_.rules)) return program;
    return Hasher().add(program).add(encode(hashes(test), problem_.tests[test].sample)).add(to_string(verdict)).hex();
}

void StoredResults::keep(const std::string& program, const Limits& limits, std::size_t test, TestResult result) const {
    if (store_ == nullptr || result.verdict == Verdict::JE || result.borderline) return;
    if (!result.full_message.empty()) result.full_message = result.message;
    store_->save(key(program, ended_in_time(result, limits) ? Duration{} : limits.cpu, test), result);
}

TestResult remembered_check(Store& store, const Judge& judge, const CaseHashes& test, const std::string& output,
                            Verdict expected, const std::function<TestResult()>& check) {
    const auto key = store_key<TestResult>("check", judge.key({}, {}), test, output, expected);
    if (std::optional<TestResult> known = store.find(key)) return std::move(*known);
    TestResult result = check();
    result.evidence.reset();
    result.full_message.clear();
    if (result.verdict == expected && !result.borderline) store.save(key, result);
    return result;
}

}  // namespace gavel
