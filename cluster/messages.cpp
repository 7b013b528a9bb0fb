#include "cluster/messages.h"

#include <fmt/core.h>
#include <sys/utsname.h>

#include <algorithm>
#include <random>

#include "checker/cache/result_codec.h"
#include "checker/language/source.h"
#include "checker/support/hash.h"

namespace gavel::cluster {
namespace {

// Where the tool is installed is each host's own affair.
Words without_folder(Words command) {
    if (!command.empty() && command.front().starts_with('/')) command.front() = Path(command.front()).filename();
    return command;
}

// Ids and hashes end up in subjects and in file names, so they are nothing but hex digits.
constexpr std::size_t id_length = 16;
constexpr std::size_t hash_length = 64;

bool is_hex(std::string_view text, std::size_t length) {
    return text.size() == length && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

void check_ids(const Words& ids) {
    const auto is_id = [](const std::string& id) { return is_hex(id, id_length); };
    if (ids.size() > 256 || !std::ranges::all_of(ids, is_id)) throw BadMessage("an id is not 16 hex digits");
}

void fit_for_messages(std::string& label) {
    label = printable_line(label.substr(0, 100));
}

}  // namespace

std::string random_id() {
    std::random_device device;
    return fmt::format("{:08x}{:08x}", device(), device());
}

std::optional<RunNames> RunNames::of_stream(std::string_view stream) {
    const RunNames run{std::string(stream.substr(stream.find('_') + 1))};
    return is_hex(run.id, id_length) && run.stream() == stream ? std::optional(run) : std::nullopt;
}

std::string RunNames::chunk(const FileId& file, std::uint64_t number) const {
    return fmt::format("{}file.{}.{}", prefix(), file.hash, number);
}

std::string lane_of(const Languages& languages, std::string_view language) {
    Hasher hasher;
    hasher.add(language);
    if (const Language* const row = languages.find(language)) {
        hasher.add(without_folder(row->compile)).add(row->flags).add(row->optional_flags).add(without_folder(row->run));
        hasher.add(row->environment).add(row->extensions).add(row->out_of_memory_text);
        if (!row->compile_script.empty()) hasher.add(row->compile_script);
        hasher.add(std::to_string(row->out_of_memory_status.value_or(-1)));
    } else if (utsname host{}; language == executable_language && ::uname(&host) == 0) {
        hasher.add(host.machine);
    }
    return hasher.hex().substr(0, id_length);
}

bool Presence::has_lane(const std::string& lane) const {
    return std::ranges::find(lanes, lane) != lanes.end();
}

bool Presence::can_join(const Offer& offer) const {
    return gavel == offer.gavel && isolation == offer.isolation.value_or(isolation) &&
           std::ranges::all_of(offer.needs, [&](const std::string& lane) { return has_lane(lane); });
}

std::string Checks::of(const TestResult& result) {
    return encode_result(result);
}

void Checks::read(Decoder<Checks>& decoder, TestResult& result) {
    result = decode_result(decoder.get<std::string>());
}

void Checks::check(Duration duration) {
    constexpr Duration longest = std::chrono::days(30'000);  // what a limit and a time scale can make together
    if (duration > longest) throw BadMessage("a time is out of range");
}

void Checks::check(Bytes size) {
    if (size > mebibytes(1U << 20U)) throw BadMessage("a size is out of range");
}

void Checks::check(Isolation isolation) {
    if (isolation > Isolation::full) throw BadMessage("an isolation level is not known");
}

void Checks::check(const FileId& file) {
    if (!is_hex(file.hash, hash_length)) throw BadMessage("a hash is not 64 hex digits");
}

void Checks::check(Offer& offer) {
    for (const Words& ids : {Words{offer.run.id}, offer.needs, offer.lanes}) check_ids(ids);
    offer.lease = std::clamp<Duration>(offer.lease, std::chrono::seconds(1), std::chrono::hours(1));
}

void Checks::check(Presence& presence) {
    check_ids({presence.id});
    check_ids(presence.lanes);
    fit_for_messages(presence.name);
    fit_for_messages(presence.gavel);
    presence.slots = std::clamp(presence.slots, 1U, 1024U);
}

void Checks::check(Report& report) {
    check_ids({report.attempt});
    fit_for_messages(report.worker);
    if (std::max(report.part, report.steps) > UINT32_MAX) throw BadMessage("a report is too long");
}

std::string_view body_of(std::string_view message, Bytes limit) {
    if (message.size() > limit.count) throw BadMessage("it is larger than " + format_size(limit));
    if (!message.starts_with(message_heading)) throw BadMessage("it is not from this version of Gavel");
    return message.substr(message_heading.size());
}

}  // namespace gavel::cluster
