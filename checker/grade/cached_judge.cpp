#include "checker/grade/cached_judge.h"

#include <algorithm>

#include "checker/cache/result_json.h"
#include "checker/grade/key.h"
#include "checker/grade/timing.h"
#include "checker/support/parallel.h"

namespace gavel {

std::string hash_of_options(const TestOptions& options) {
    TestOptions seen = options;
    seen.validator_arguments.clear();
    seen.notes.clear();
    return key_of(seen);
}

CaseHashes hashes_of(const Case& test) {
    return {content_hash(test.input), content_hash(test.answer), test.options ? hash_of_options(*test.options) : ""};
}

std::vector<CaseHashes> hash_tests(const Problem& problem, unsigned jobs) {
    std::vector<CaseHashes> hashes(problem.tests.size());
    parallel_for(jobs, hashes.size(),
                 [&](std::size_t test) { hashes[test] = hashes_of(open_case(problem.rules, problem.tests[test])); });
    return hashes;
}

bool may_get(const Example& example, Verdict verdict, const Test& test) {
    return std::ranges::all_of(example.expectations, [&](const Expectation& expectation) {
        return expectation.permitted.empty() || expectation.permitted.contains(verdict) ||
               !expectation.covers(test.name);
    });
}

CachedJudge::CachedJudge(const Judge& judge, Memo& memo) : judge_(judge), memo_(memo), host_(host_name()) {}

std::optional<CachedResult> CachedJudge::recall(const Words& key) const {
    const auto found = memo_.find(key);
    return found ? std::optional(CachedResult{decode_result(found->text), !found->own}) : std::nullopt;
}

void CachedJudge::keep(const Words& key, const TestResult& result) const {
    // The store has no room for a long message, in which an expectation may look for a text.
    if (result.verdict == Verdict::JE || result.borderline || !result.full_message.empty()) return;
    memo_.save(key, encode_result(result));
}

CachedResult CachedJudge::run(const Example& example, const Program& program, const Limits& limits, const Test& test,
                              const CaseHashes& hashes) const {
    const auto key_under = [&](Duration time_limit) {
        Limits keyed = limits;
        keyed.cpu = time_limit;
        return Words{"run", host_, judge_.key(program, keyed), hashes.input, hashes.answer, hashes.options};
    };
    const auto ended = [](const TestResult& result) {
        return result.verdict == Verdict::AC || result.verdict == Verdict::WA;
    };
    const auto holds = [&](const CachedResult& known) {
        return known.verdict == Verdict::AC || may_get(example, known.verdict, test) || (ended(known) && !known.stored);
    };
    const auto in_time = [&](const TestResult& result) {
        return result.cpu <= limits.cpu && result.wall <= limits.wall();
    };
    const Words any_limit = key_under({});
    if (auto known = recall(any_limit); known && in_time(*known) && holds(*known)) return *known;
    const Words this_limit = key_under(limits.cpu);
    if (auto known = recall(this_limit); known && holds(*known)) return *known;

    CachedResult result{judge_.judge(program, limits, test)};
    result.evidence.reset();
    // An interactor's rejection can outrank a time-out.
    keep(ended(result) && in_time(result) ? any_limit : this_limit, result);
    return result;
}

TestResult CachedJudge::check(const CaseHashes& hashes, const std::string& output, Verdict expected,
                              const std::function<TestResult()>& judge) const {
    const Words key{"check", judge_.key({}, {}), hashes.input, hashes.answer, hashes.options, output};
    if (const auto known = recall(key); known && known->verdict == expected) return *known;
    TestResult result = judge();
    result.evidence.reset();
    if (result.verdict == expected) keep(key, result);
    return result;
}

}  // namespace gavel
