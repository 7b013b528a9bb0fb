#include "checker/grade/batch/queued_batch.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <cstdlib>

#include "checker/cache/result_codec.h"
#include "checker/explain/sanitizer_report.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// Drives a Batch by hand, as a scheduler or a queue would, with a store of its own.
class Ledgers : public ::testing::Test {
protected:
    Ledgers() {
        if (const char* const cache = std::getenv("XDG_CACHE_HOME")) usual_cache_ = cache;
        ::setenv("XDG_CACHE_HOME", (scratch / "cache").c_str(), 1);
        for (const std::string name : {"1", "2", "3", "4"}) {
            problem.tests.push_back({name, scratch.write(name + ".in", name), scratch.write(name + ".ans", "")});
        }
        problem.groups.front().stop_at_failure = true;
    }

    ~Ledgers() override { ::setenv("XDG_CACHE_HOME", usual_cache_.c_str(), 1); }

    using Arrivals = std::vector<std::pair<std::size_t, TestResult>>;

    SubmissionResult grade(const Arrivals& arrivals) {
        Batch batch(problem, languages, submissions, {});
        return finish(batch, arrivals);
    }

    SubmissionResult finish(Batch& batch, const Arrivals& arrivals) {
        EXPECT_TRUE(batch.open(0));
        to_run = {0, 1, 2, 3};
        batch.narrow(0, "key", to_run);
        for (const auto& [test, result] : arrivals) batch.record(0, test, result);
        batch.finish(0);
        return batch.take_result().submissions.at(0);
    }

    Scratch scratch;
    Problem problem;
    Languages languages = Languages::load([](const std::string&) {});
    std::vector<Submission> submissions{{"a.c", "a", {.path = scratch.write("a.c", "")}}};
    std::vector<std::size_t> to_run;
    const TestResult ac{.verdict = Verdict::AC};
    const TestResult wa{.verdict = Verdict::WA};
    const TestResult je{.verdict = Verdict::JE};

private:
    std::string usual_cache_;
};

TEST_F(Ledgers, ResultsPastTheFirstFailureAreDroppedEvenAJudgeError) {
    const SubmissionResult result = grade({{3, je}, {2, {.verdict = Verdict::TLE}}, {1, wa}, {0, ac}});
    EXPECT_EQ(result.outcome.verdict, Verdict::WA);
    ASSERT_EQ(result.tests.size(), 2);
    EXPECT_EQ(result.first_failure()->test, 1);
}

TEST_F(Ledgers, ASecondResultOfOneTestIsIgnored) {
    const SubmissionResult result = grade({{0, ac}, {0, wa}, {1, ac}, {2, ac}, {3, ac}});
    EXPECT_EQ(result.outcome.verdict, Verdict::AC);
    EXPECT_EQ(result.tests.size(), 4);
}

TEST_F(Ledgers, AMissingResultIsNeverAPass) {
    const SubmissionResult result = grade({{0, ac}, {1, ac}, {3, ac}});
    EXPECT_EQ(result.outcome.verdict, Verdict::JE);
    EXPECT_EQ(result.outcome.message, "no result came for test 3");
}

TEST_F(Ledgers, JudgeErrorsAndBorderlineResultsOfWorkersAreNotReused) {
    const auto grade_on_workers = [&](const Arrivals& arrivals) {
        Store store([](const std::string& message) { ADD_FAILURE() << message; });
        QueuedBatch batch(problem, languages, submissions, {true}, &store, trust_all);
        return finish(batch, arrivals);
    };
    grade_on_workers({{0, ac}, {1, {.verdict = Verdict::AC, .borderline = true}}, {2, je}, {3, wa}});
    EXPECT_EQ(grade_on_workers({{1, ac}, {2, ac}}).stored(), 2);
    EXPECT_THAT(to_run, ElementsAre(1, 2));
    EXPECT_EQ(grade_on_workers({}).outcome.verdict, Verdict::WA);
    EXPECT_THAT(to_run, IsEmpty());
}

TEST(Spool, GivesBackWhatWentToTheDisk) {
    Spool spool;
    std::vector<Spool::Entry> entries;
    for (char letter = 'a'; letter <= 'z'; ++letter) entries.push_back(spool.put(std::string(200'000, letter)));
    for (char letter = 'a'; letter <= 'z'; ++letter) {
        EXPECT_TRUE(spool.get(entries[letter - 'a']) == std::string(200'000, letter)) << letter;
    }
    EXPECT_EQ(spool.get({}), "");
}

RC_GTEST_PROP(ResultCodec, AnyBytesSurvive, (const std::string& message, const std::string& text, std::uint32_t mark)) {
    const Excerpt excerpt{text, 7, {99}, mark};
    const TestResult result{.verdict = Verdict::WA,
                            .cpu = Duration(mark),
                            .message = message,
                            .multiplier = 0.1,
                            .evidence = Evidence{{}, {}, excerpt, text, message}};
    const TestResult back = decode_result(encode_result(result));
    RC_ASSERT(back.message == message && back.cpu == result.cpu && back.multiplier == 0.1 && !back.score);
    RC_ASSERT(back.evidence->received.text == text && back.evidence->received.mark == mark);
    RC_ASSERT(back.evidence->errors == text && back.evidence->transcript == message && !back.evidence->input.mark);
}

TEST(ResultCodec, MalformedResultsAreRefused) {
    const std::string whole = encode_result({.verdict = Verdict::AC, .message = "text"});
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_THROW(decode_result(whole.substr(0, size)), JudgeError) << size;
    }
    for (const std::string& text :
         Words{whole + "0 ", '9' + whole, "0 -1" + whole.substr(3), replace_all(whole, "4 text", "99 text"),
               encode_result({.score = std::numeric_limits<double>::quiet_NaN()})}) {
        EXPECT_THROW(decode_result(text), JudgeError) << text;
    }
}

const SourceFiles report_source{.name = "work/my sol.cpp",
                                .files = {{"my_sol.cpp", "h *= 31;\nx = g[y[0]][i];\n*p = 1;"}}};

TEST(SanitizerReport, ACrashOutranksAHarmlessOverflowAndABadIndexOutranksBoth) {
    const std::string overflow = "my_sol.cpp:1:3: runtime error: signed integer overflow: 9 * 31\n";
    const std::string index = "my_sol.cpp:2:14: runtime error: index -1 out of bounds for type 'int [4]'\n";
    const std::string crash =
        "==2==ERROR: AddressSanitizer: SEGV on unknown address\n #0 0x1 in f /usr/include/my_sol.cpp:1\n"
        " #1 0x2 in main /box/my_sol.cpp:3\n";
    EXPECT_EQ(read_sanitizer_report(overflow, report_source).sentence,
              "a signed integer overflows (9 * 31), my sol.cpp:1");
    EXPECT_EQ(read_sanitizer_report(overflow + crash, report_source).code, "*p = 1;");
    const Explanation all = read_sanitizer_report(overflow + index + crash, report_source);
    EXPECT_EQ(all.sentence, "index -1 is outside `g[y[0]]`, of type `int [4]`, my sol.cpp:2");
    EXPECT_EQ(all.summary, "an index is outside an array, my sol.cpp:2");
}

RC_GTEST_PROP(SanitizerReport, AForgedReportPutsNothingIntoTheSummary,
              (const std::string& noise, std::uint8_t line, std::uint8_t column)) {
    const std::string start = *rc::gen::element<std::string>("", "index ", "Assertion ", "terminate called");
    const std::string report = "my_sol.cpp:" + std::to_string(line % 5) + ':' + std::to_string(column % 20) +
                               ": runtime error: " + start + "SECRET" + noise;
    RC_ASSERT(!contains(read_sanitizer_report(report, report_source).summary, "SECRET"));
}

}  // namespace
}  // namespace gavel::test
