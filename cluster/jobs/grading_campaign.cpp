#include <numeric>

#include "checker/support/interrupt.h"
#include "cluster/client/campaign.h"
#include "cluster/jobs/grading.h"
#include "cluster/jobs/wire.h"

namespace gavel::cluster {
namespace {

class GradingCampaign final : public Campaign {
public:
    GradingCampaign(const Problem& problem, const Languages& languages, Ledger& ledger, bool all_tests,
                    const std::function<void(std::size_t)>& progress)
        : problem_(problem), languages_(languages), ledger_(ledger), all_tests_(all_tests), progress_(progress) {}

    Plan plan(Outbox& outbox) override {
        Packer packer(outbox, languages_);
        json plan{{"kind", "grade"},          {"rules", packer.pack(problem_.rules)},
                  {"all_tests", all_tests_},  {"groups", packer.pack(problem_.groups)},
                  {"options", json::array()}, {"tests", json::array()}};
        std::map<const TestOptions*, std::size_t> options;
        for (const Test& test : problem_.tests) {
            const auto [known, is_new] = options.emplace(test.options.get(), options.size());
            if (is_new) plan["options"].push_back(packer.pack(*test.options));
            json& entry = plan["tests"].emplace_back(json{{"input", file_to_json(outbox.promise(test.input))},
                                                          {"options", known->second},
                                                          {"group", test.group},
                                                          {"worth", test.worth}});
            if (!test.answer.empty()) entry["answer"] = file_to_json(outbox.promise(test.answer));
        }
        return {std::move(plan), packer.languages()};
    }

    // Many wait on the server, so that jobs in a language that few workers have do not hold up the others.
    std::optional<Job> next_job(Outbox& outbox, std::size_t unfinished, std::size_t slots) override {
        while (next_ < ledger_.size() && unfinished < 256 + 4 * slots) {
            throw_if_interrupted();
            const std::size_t number = next_++;
            const std::optional<SourceFiles> source = ledger_.open(number);
            if (!source) continue;
            keys_[number];
            return Job{number, source->language, Packer(outbox, languages_).pack(*source)};
        }
        return std::nullopt;
    }

    bool is_over() const override { return next_ == ledger_.size() && keys_.empty(); }

    json answer(std::uint64_t job, const json& question) override {
        std::string wanted(problem_.tests.size(), '0');
        for (const std::size_t test : start(job, text_at(question, "key"))) wanted[test] = '1';
        return {{"tests", std::move(wanted)}};
    }

    void show_progress(std::uint64_t steps) override { progress_(steps); }

    void finish(std::uint64_t job, Delivery& delivery) override {
        const Report& heading = delivery.heading();
        Ledger::Compilation compilation{.worker = heading.worker, .isolation = heading.isolation};
        ledger_.built(job, compilation);
        while (const std::optional<json> record = delivery.next_record()) {
            if (record->contains("log")) {
                compilation.log = text_at(*record, "log");
                ledger_.built(job, compilation);
            } else if (record->contains("key")) {
                // Another worker may have asked since, and its key must not get these results.
                if (const std::string key = text_at(*record, "key"); key != keys_[job]) start(job, key);
            } else if (record->contains("test")) {
                ledger_.record(job, index_at(*record, "test", problem_.tests.size()),
                               unpack_result(field(*record, "result")));
            } else {
                ledger_.reject(job, flag_at(*record, "compile_error") ? Verdict::CE : Verdict::JE,
                               text_at(*record, "reason"));
            }
        }
        ledger_.finish(job);
        keys_.erase(job);
    }

    void fail(std::uint64_t job, const std::string& worker, const std::string& reason) override {
        ledger_.built(job, {.worker = worker});
        ledger_.reject(job, Verdict::JE, reason);
        keys_.erase(job);
    }

private:
    std::vector<std::size_t> start(std::uint64_t job, const std::string& key) {
        keys_[job] = key;
        std::vector<std::size_t> tests(problem_.tests.size());
        std::iota(tests.begin(), tests.end(), 0);
        ledger_.narrow(job, key, tests);
        return tests;
    }

    const Problem& problem_;
    const Languages& languages_;
    Ledger& ledger_;
    bool all_tests_;
    const std::function<void(std::size_t)>& progress_;
    std::size_t next_ = 0;
    std::map<std::uint64_t, std::string> keys_;  // of each unfinished job, as the ledger last heard it
};

}  // namespace

void grade_remotely(Client& client, const Problem& problem, const Languages& languages, Ledger& ledger, bool all_tests,
                    const std::function<void(std::size_t)>& progress) {
    GradingCampaign campaign(problem, languages, ledger, all_tests, progress);
    client.run(campaign, languages);
}

}  // namespace gavel::cluster
