#include "checker/cache/result_json.h"
#include "checker/grade/batch/grade_locally.h"
#include "checker/grade/scoreboard.h"
#include "cluster/jobs/grading.h"
#include "cluster/jobs/wire.h"
#include "cluster/worker/task.h"

namespace gavel::cluster {
namespace {

constexpr std::size_t most_tests = 1'000'000;

void check_groups(const json& list) {
    if (list.empty()) throw BadMessage("groups is empty");
    for (std::size_t at = 0; at < list.size(); ++at) {
        index_at(list[at], "parent", std::max<std::size_t>(at, 1));
        for (const json& other : list_at(list[at], "prerequisites", list.size())) {
            as_count(other, "a prerequisite", 0, list.size() - 1);
        }
    }
}

// A problem whose test files are fetched only when a submission gets as far as needing them.
struct RemoteProblem {
    RemoteProblem(const json& plan, ReceivedFiles& received) : files(received), all_tests(flag_at(plan, "all_tests")) {
        Unpacker unpacker(files);
        problem.rules = unpacker.rules(plan);
        problem.groups = unpacker.get<std::vector<Group>>(plan, "groups");
        check_groups(plan["groups"]);
        std::vector<std::shared_ptr<const TestOptions>> options;
        for (TestOptions& each : unpacker.get<std::vector<TestOptions>>(plan, "options")) {
            options.push_back(std::make_shared<const TestOptions>(std::move(each)));
        }
        for (const json& value : list_at(plan, "tests", most_tests)) {
            std::vector<FileId>& own = test_files.emplace_back(1, file_at(value, "input"));
            if (value.contains("answer")) own.push_back(file_at(value, "answer"));
            problem.tests.push_back({.input = files.place_of(own.front()),
                                     .answer = own.size() > 1 ? files.place_of(own.back()) : Path(),
                                     .options = options[index_at(value, "options", options.size())],
                                     .group = index_at(value, "group", problem.groups.size()),
                                     .worth = number_at(value, "worth")});
        }
    }

    ReceivedFiles& files;
    Problem problem;
    bool all_tests;
    std::vector<std::vector<FileId>> test_files;
};

// The ledger of one job, for one thread.
class RelayLedger final : public Ledger {
public:
    RelayLedger(const RemoteProblem& remote, const json& order, Attempt& attempt)
        : remote_(remote), order_(order), attempt_(attempt), scoreboard_(remote.problem) {}

    std::size_t size() const override { return 1; }
    std::optional<SourceFiles> open(std::size_t) override { return unpack_files(order_, remote_.files); }

    void built(std::size_t, const Compilation& compilation) override {
        attempt_.add_record({{"log", bytes_to_json(compilation.log)}});
    }

    void narrow(std::size_t, const std::string& key, std::vector<std::size_t>& tests) override {
        attempt_.add_record({{"key", key}});
        const std::string wanted = text_at(attempt_.ask({{"key", key}}), "tests");
        if (wanted.size() != remote_.problem.tests.size()) throw BadMessage("tests has the wrong length");
        std::erase_if(tests, [&](std::size_t test) { return wanted[test] != '1'; });
    }

    bool wanted(std::size_t, std::size_t test) const override {
        attempt_.check();
        if (!remote_.all_tests && !scoreboard_.needed(test)) return false;
        for (const FileId& file : remote_.test_files[test]) remote_.files.fetch(file);
        return true;
    }

    void record(std::size_t, std::size_t test, const TestResult& result) override {
        scoreboard_.record(test, result);
        attempt_.add_record({{"test", test}, {"result", result_to_json(result)}});
        attempt_.count_step();
    }

    void finish(std::size_t) override {}

    void reject(std::size_t, Verdict verdict, const std::string& reason) override {
        attempt_.add_record({{"compile_error", verdict == Verdict::CE}, {"reason", bytes_to_json(reason)}});
    }

private:
    const RemoteProblem& remote_;
    const json& order_;
    Attempt& attempt_;
    Scoreboard scoreboard_;
};

class GradingTask final : public Task {
public:
    GradingTask(Engine& engine, ReceivedFiles& files, const json& plan)
        : remote_(plan, files), runner_(engine, remote_.problem, nullptr, 1) {}

    void perform(const json& order, Attempt& attempt) const override {
        RelayLedger ledger(remote_, order, attempt);
        grade_locally(runner_, ledger);
    }

private:
    RemoteProblem remote_;
    Runner runner_;
};

}  // namespace

std::unique_ptr<Task> make_grading_task(Engine& engine, ReceivedFiles& files, const json& plan) {
    return std::make_unique<GradingTask>(engine, files, plan);
}

}  // namespace gavel::cluster
