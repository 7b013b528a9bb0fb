#include <algorithm>
#include <random>

#include "checker/grade/batch/batch.h"
#include "checker/support/hash.h"
#include "cluster/client/campaign.h"
#include "cluster/client/client.h"
#include "cluster/jobs/grading.h"
#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

using namespace cluster;

TEST(Messages, AreVersionedAndLimited) {
    const auto refusal = [](const std::string& text) { return error_of([&] { decode_message<Words>(text); }); };
    const Words any_bytes{"", std::string("\0\xFF\n", 3)};
    EXPECT_EQ(decode_message<Words>(encode_message(any_bytes)), any_bytes);
    EXPECT_EQ(encode_message(Question{"", 7, "key"}), "gavel 2\n0 7 3 key");
    EXPECT_THAT(refusal(R"({"version": 1})"), HasSubstr("not from this version"));
    EXPECT_THAT(refusal("gavel 3\n0 "), HasSubstr("not from this version"));
    for (const std::string body : {"", "1 5 ab", "0 more", "-1 ", "18446744073709551615 0 "}) {
        EXPECT_THAT(refusal(std::string(message_heading) + body), HasSubstr("malformed")) << body;
    }
    EXPECT_THAT(refusal(encode_message(Words{std::string(2 << 20, 'x')})), HasSubstr("larger than"));
}

TEST(Messages, ADamagedOfferIsRefusedOrStillNamesOnlyIds) {
    const std::string id(16, 'a');
    const std::string sound = encode_message(
        Call{Offer{.run = {id}, .isolation = Isolation::full, .plan = {std::string(64, 'b')}, .lanes = {id}}});
    std::mt19937 random(1525);
    int refused = 0;
    for (int count = 0; count < 2000; ++count) {
        std::string text = sound;
        text[random() % text.size()] = "0129 /.*"[random() % 8];
        try {
            const Offer offer = decode_message<Call>(text).offer.value();
            EXPECT_THAT(offer.run.id + offer.plan.hash + join(offer.lanes, ""), testing::MatchesRegex("[0-9a-f]{96}"));
            EXPECT_LE(offer.isolation, Isolation::full);
        } catch (const BadMessage&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 1000);
    EXPECT_LT(refused, 2000);
}

TEST(Messages, OnlyARunsStreamIsTakenForOne) {
    EXPECT_TRUE(RunNames::of_stream(RunNames{random_id()}.stream()));
    for (const char* other : {"ORDERS", "GAVEL_NOTES", "MY_0123456789abcdef", "0123456789abcdef", ""}) {
        EXPECT_FALSE(RunNames::of_stream(other)) << other;
    }
}

TEST(Messages, TheirPartsMayComeTwiceAndInAnyOrder) {
    std::string records;
    for (int number = 0; number < 20; ++number) records += encode(encode_message(number));
    std::vector<Report> parts;
    for (std::size_t at = 0; at < records.size(); at += 37) {
        const Report part{.attempt = random_id(),
                          .part = at / 37,
                          .last = at + 37 >= records.size(),
                          .bytes = records.substr(at, 37)};
        parts.insert(parts.end(), 2, decode_message<Report>(encode_message(part)));
    }
    for (unsigned seed = 0; seed < 50; ++seed) {
        std::ranges::shuffle(parts, std::mt19937(seed));
        Delivery delivery;
        for (auto part = parts.begin(); !delivery.is_whole(); ++part) {
            ASSERT_NE(part, parts.end());
            delivery.add(*part);
        }
        for (int number = 0; number < 20; ++number) ASSERT_EQ(delivery.next<int>(), number);
        EXPECT_FALSE(delivery.has_more());
        EXPECT_THROW(delivery.next<int>(), BadMessage);
    }
}

// What a client sends for one job, before and after it is packed.
struct Sent {
    std::string kind = "grade";
    GradingPlan plan{.all_tests = true, .groups = {Group()}, .options = {TestOptions()}};
    SourceFiles job{"a.py", "python3", "a.py", {}, {{"a.py", "print(1)"}}};
    std::pair<std::string, std::string> swap{"1 ", "1 "};  // bytes of the packed messages
};

class OneJob final : public Campaign {
public:
    OneJob(const Languages& languages, std::function<void(Sent&)> spoil)
        : languages_(languages), spoil_(std::move(spoil)) {}

    Plan plan(Outbox& outbox) override {
        const FileId file = outbox.send(Blob::of("1\n"));
        sent_.plan.tests = {{file, file}};
        spoil_(sent_);
        return {sent_.kind, {packed(sent_.plan, outbox)}};
    }

    std::optional<Job> next_job(Outbox& outbox, std::size_t, std::size_t) override {
        if (std::exchange(has_sent_, true)) return std::nullopt;
        return Job{0, "python3", packed(source_of(sent_.job), outbox)};
    }

    bool is_over() const override { return !outcome.empty(); }
    Answer answer(const Question&) override { return {.tests = "1"}; }
    void fail(std::uint64_t, const std::string&, const std::string& reason) override { outcome = reason; }
    void finish(std::uint64_t, Delivery& delivery) override {
        while (delivery.has_more()) {
            const auto record = delivery.next<LedgerRecord>();
            outcome += record.kind == LedgerRecord::Kind::result ? to_string(record.result.verdict) : record.text;
        }
    }

    std::string outcome;

private:
    std::string packed(const auto& value, Outbox& outbox) const {
        return replace_all(pack_message(value, outbox, languages_).message, sent_.swap.first, sent_.swap.second);
    }

    const Languages& languages_;
    std::function<void(Sent&)> spoil_;
    Sent sent_;
    bool has_sent_ = false;
};

using BadMessages = Farm;

TEST_F(BadMessages, AreRefusedAndTheWorkerGoesOn) {
    start_server();
    start_worker("ann");
    Connection connection(access(), "test");
    for (const std::string& junk : Words{"", "[", encode_message(Call{Offer{.run = {"../x"}}})}) {
        connection.send(call_subject, junk);
    }

    const Warn ignore = [](const std::string&) {};
    const Languages languages = Languages::load(ignore);
    Client client(access(), {}, ignore);
    const std::string outside = scratch / "outside";
    const std::string source = Hasher().add(Blob::of("print(1)")).hex();
    const auto with_size = [&](Bytes size) { return std::pair(source + "8 ", source + encode(size)); };
    const std::pair<std::function<void(Sent&)>, std::string> cases[] = {
        // These two come before the worker has the files in its cache.
        {[&](Sent& sent) { sent.swap = with_size(mebibytes(1)); }, "did not arrive"},
        {[](Sent& sent) { sent.plan.tests[0].input.size = {0}; }, "arrived damaged"},
        {[](Sent& sent) { sent.job.files[0].name = "../../outside"; }, "leads out of its folder"},
        {[&](Sent& sent) { sent.job.files[0].name = outside; }, "leads out of its folder"},
        {[](Sent& sent) { sent.job.entry = "../other/program"; }, "leads out of its folder"},
        {[](Sent& sent) { sent.job.flags = {std::string(1, '\0')}; }, "null byte"},
        {[](Sent& sent) { sent.job.files.resize(1001, sent.job.files[0]); }, "too many files"},
        {[&](Sent& sent) { sent.swap = with_size(mebibytes(1024)); }, "more than 64"},
        {[&](Sent& sent) {
             sent.swap = {source, "short"};
         },
         "malformed"},
        {[](Sent& sent) { sent.job.language = "cobol"; }, "cobol"},
        {[&](Sent& sent) { sent.plan.tests[0].input.hash = outside; }, "hash is not 64 hex digits"},
        {[](Sent& sent) { sent.plan.tests[0].input.hash = std::string(64, '0'); }, "did not arrive"},
        {[&](Sent& sent) { sent.plan.rules.output_file = outside; }, "leads out of its folder"},
        {[](Sent& sent) { sent.plan.rules.input_file = "../in"; }, "leads out of its folder"},
        {[](Sent& sent) { sent.plan.rules.limits.cpu = Duration(-1); }, "malformed"},
        {[](Sent& sent) { sent.plan.rules.limits.cpu = Duration::max(); }, "a time is out of range"},
        {[](Sent& sent) { sent.plan.tests[0].group = 1; }, "that it does not have"},
        {[](Sent& sent) { sent.plan.tests[0].options = 1; }, "that it does not have"},
        {[](Sent& sent) { sent.plan.groups[0].parent = 1; }, "that it does not have"},
        {[](Sent& sent) { sent.kind = "shell"; }, "are not known"},
        {[&](Sent& sent) { sent.job.name = outside; }, "AC"}};
    for (const auto& [spoil, words] : cases) {
        OneJob campaign(languages, spoil);
        const std::string error = error_of([&] { client.run(campaign, languages); });
        EXPECT_THAT(error + campaign.outcome, HasSubstr(words));
    }
    EXPECT_FALSE(fs::exists(outside));
    EXPECT_EQ(streams(), Words{});
}

using TestsInMemory = Farm;

TEST_F(TestsInMemory, TravelWithTheirOwnOptions) {
    start_server();
    start_worker("ann");
    Problem problem;
    const auto tolerant = std::make_shared<const TestOptions>(TestOptions{{"float_tolerance", "0.5"}});
    for (const Case& test : {Case{Blob::of("1"), Blob::of("2")}, Case{Blob::of("2"), Blob::of("4.1"), tolerant},
                             Case{Blob::of("2"), Blob::of("4.1")}}) {
        problem.tests.push_back({.name = "test", .in_memory = std::make_shared<const Case>(test)});
    }
    const Warn ignore = [](const std::string&) {};
    const Languages languages = Languages::load(ignore);
    const std::vector<Submission> submissions{{.source = {.path = scratch / write_doubler("a.c")}}};
    Batch batch(problem, languages, submissions, {.all_tests = true, .progress = [](const BatchProgress&) {}});
    Client client(access(), {}, ignore);
    grade_remotely(client, problem, languages, batch, true, [](std::size_t) {});
    const BatchResult result = batch.take_result();
    Words verdicts;
    for (const TestRecord& test : result.submissions.at(0).tests) verdicts.emplace_back(to_string(test.verdict));
    EXPECT_EQ(verdicts, (Words{"AC", "AC", "WA"}));
}

}  // namespace
}  // namespace gavel::test
