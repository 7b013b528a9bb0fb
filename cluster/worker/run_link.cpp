#include "cluster/worker/run_link.h"

#include <fmt/core.h>

#include "checker/support/interrupt.h"

namespace gavel::cluster {

void RunLink::check() const {
    throw_if_interrupted();
    if (ended_) throw JobDropped();
}

Patience RunLink::patience() const {
    return [this](Duration failing) {
        check();
        if (failing > std::chrono::minutes(10)) throw JobDropped();
    };
}

json RunLink::ask(const json& question) const {
    check();
    return decode(persist(patience(), [&] { return connection_.request(names_.client(), encode(question)); }));
}

std::optional<std::string> RunLink::load(const std::string& subject) const {
    check();
    return persist(patience(), [&] { return connection_.load(names_.stream(), subject); });
}

void RunLink::report(const Report& report) const {
    check();
    const std::string id = fmt::format("{}.{}", report.attempt, report.part);
    persist(patience(), [&] { connection_.store(names_.reports(), encode_report(report), id); });
}

Attempt::Attempt(const RunLink& link, std::uint64_t job, const Presence& worker)
    : link_(link), report_{.job = job, .attempt = random_id(), .worker = worker.name, .isolation = worker.isolation} {}

json Attempt::ask(json question) const {
    question["job"] = report_.job;
    json answer = link_.ask(question);
    if (answer.contains("finished")) throw JobAlreadyDone();
    return answer;
}

void Attempt::add_record(json record) {
    unsent_ += encode(std::move(record)) + '\n';
    while (unsent_.size() > chunk_size.count) send_part(false);
}

void Attempt::count_step() {
    ++report_.steps;
    if (since(last_sent_) > std::chrono::milliseconds(500)) send_part(false);
}

void Attempt::finish() {
    send_part(true);
}

void Attempt::fail(const std::string& fault, bool fatal) {
    report_.fault = fault.empty() ? "the job failed" : fault;
    report_.fatal = fatal;
    unsent_.clear();
    send_part(true);
}

void Attempt::send_part(bool last) {
    report_.last = last;
    report_.lines = unsent_.substr(0, chunk_size.count);
    link_.report(report_);
    unsent_.erase(0, report_.lines.size());
    ++report_.part;
    last_sent_ = Clock::now();
}

}  // namespace gavel::cluster
