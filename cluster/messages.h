#pragma once

#include <optional>
#include <string>

#include "checker/language/languages.h"
#include "cluster/fields.h"

// What clients and workers say to each other, and where. A run is one command's work, and all that the server keeps
// for it is one stream: its jobs, its files and the workers' reports.
namespace gavel::cluster {

constexpr Bytes chunk_size = kibibytes(256);

// A file, by its content.
struct FileId {
    std::string hash;
    Bytes size;

    std::uint64_t chunks() const { return (size.count + chunk_size.count - 1) / chunk_size.count; }
};

json file_to_json(const FileId& file);
FileId file_at(const json& object, const char* key);

// The names of a run's parts on the server.
struct RunNames {
    static constexpr const char* client_consumer = "client";  // the server removes it when the client is gone
    // Nothing for a stream that is not a run's.
    static std::optional<RunNames> of_stream(std::string_view stream);

    std::string id;

    std::string stream() const { return "GAVEL_" + id; }
    std::string prefix() const { return "gavel.run." + id + '.'; }
    std::string jobs(const std::string& lane) const { return prefix() + "job." + lane + '.'; }  // then the number
    std::string reports() const { return prefix() + "report"; }
    std::string chunk(const FileId& file, std::uint64_t number) const;
    std::string client() const { return "gavel.client." + id; }  // for questions, which are not stored
};

constexpr const char* call_subject = "gavel.call";

// Jobs wait in one lane, which is a JetStream consumer, for each language. The lane's name also stands for how the
// language table builds and runs it, so a worker whose table says otherwise takes none of them.
std::string lane_of(const Languages& languages, std::string_view language);

struct Offer {
    RunNames run;
    std::string gavel;  // the client's version
    Duration lease{};
    std::optional<Isolation> isolation;  // the level that the user insists on
    FileId plan;                         // what all of its jobs share
    Words needs;                         // the lanes of the checker and the like
    Words lanes;
};

// Each client calls twice a second, and each worker answers with its Presence.
struct Call {
    std::optional<Offer> offer;
    std::string ended;  // a run whose jobs are to be dropped
};

struct Presence {
    std::string id;
    std::string name;
    std::string gavel;
    Isolation isolation = Isolation::none;
    unsigned slots = 0;
    Words lanes;

    bool has_lane(const std::string& lane) const;
    bool can_join(const Offer& offer) const;
};

// One worker's try at a job leaves lines of JSON, which travel in numbered parts.
struct Report {
    std::uint64_t job = 0;
    std::string attempt;
    std::uint64_t part = 0;
    bool last = false;
    std::string worker;
    Isolation isolation = Isolation::none;
    std::uint64_t steps = 0;  // tests or cases so far
    std::string fault;        // why the job could not be done
    bool fatal = false;       // and no other job could be
    std::string lines;
};

std::string encode_call(const Call& call);
Call decode_call(std::string_view text);
std::string encode_presence(const Presence& presence);
Presence decode_presence(std::string_view text);
std::string encode_report(const Report& report);
Report decode_report(std::string_view text);

}  // namespace gavel::cluster
