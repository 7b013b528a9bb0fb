#include "checker/grade/timing.h"

#include <sys/utsname.h>

#include <map>
#include <nlohmann/json.hpp>

#include "checker/grade/key.h"
#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

constexpr int timing_version = 2;

}  // namespace

Limits timing_limits(const Problem& problem, const Program& program) {
    Limits limits = limits_for(problem.rules, program.language);
    limits.cpu = longest_timed_run;
    return limits;
}

std::string host_name() {
    utsname host{};
    ::uname(&host);
    return host.nodename;
}

Stopwatch::Stopwatch(const Judge& judge, const Problem& problem, std::vector<Program> programs,
                     std::vector<TimedRun> runs)
    : judge_(judge), problem_(problem), programs_(std::move(programs)), runs_(std::move(runs)) {
    Hasher hasher;
    hasher.add(host_name());
    for (const Program& program : programs_) hasher.add(judge.key(program, timing_limits(problem, program)));
    std::map<std::size_t, std::string> tests;
    for (const TimedRun& run : runs_) {
        std::string& test = tests[run.test];
        if (test.empty()) test = key_of(problem.tests[run.test]);
        hasher.add(run.program).add(run.test).add(test);
    }
    file_ = cache_folder("timings") / hasher.hex();
}

TestResult Stopwatch::time(const TimedRun& run) const {
    const Program& program = programs_[run.program];
    return judge_.judge(program, timing_limits(problem_, program), problem_.tests[run.test]);
}

std::optional<Timing> Stopwatch::recall() const {
    try {
        const nlohmann::json stored = nlohmann::json::parse(read_file(file_, mebibytes(1)));
        Timing timing{Duration(stored.at("slowest_us").get<std::uint32_t>())};
        for (const nlohmann::json& run : stored.at("to_repeat")) {
            timing.to_repeat.push_back({run.at(0).get<std::size_t>(), run.at(1).get<std::size_t>()});
            const TimedRun& read = timing.to_repeat.back();
            if (read.program >= programs_.size() || read.test >= problem_.tests.size()) return std::nullopt;
        }
        if (stored.at("version") == timing_version && timing.slowest <= longest_timed_run) return timing;
    } catch (const InputError&) {
    } catch (const nlohmann::json::exception&) {
    }
    return std::nullopt;  // timing again is always right
}

void Stopwatch::keep(const Timing& timing) const {
    nlohmann::json runs = nlohmann::json::array();
    for (const TimedRun& run : timing.to_repeat) runs.push_back({run.program, run.test});
    const nlohmann::json stored{
        {"version", timing_version}, {"slowest_us", timing.slowest.count()}, {"to_repeat", runs}};
    write_file(file_, stored.dump());
}

}  // namespace gavel
