#pragma once

#include <set>
#include <string>

#include "checker/grade/verdict.h"
#include "checker/problem/problem.h"
#include "cluster/client/outbox.h"
#include "cluster/worker/received_files.h"

// Programs and problems as they travel. The client sends what it has loaded and prepared, with the command line's
// changes applied. So a worker loads no package, and no message holds a path that it would open.
namespace gavel::cluster {

class Packer {
public:
    Packer(Outbox& outbox, const Languages& languages) : outbox_(outbox), languages_(languages) {}

    json pack(const SourceFiles& source);
    json pack(const Source& source) { return pack(read_source(source, languages_)); }
    json pack(const Tool& tool);
    json pack(const TestOptions& options);
    // What a Judge and limits_for() need of a problem, without its tests.
    json pack_rules(const Problem& problem);
    // Those of the programs packed so far.
    const std::set<std::string>& languages() const { return packed_languages_; }

private:
    Outbox& outbox_;
    const Languages& languages_;
    std::set<std::string> packed_languages_;
};

json pack_limits(const Limits& limits);

// These throw JudgeError.
Limits unpack_limits(const json& value);
TestResult unpack_result(const json& value);
SourceFiles unpack_files(const json& value, ReceivedFiles& files);
Source unpack_source(const json& value, ReceivedFiles& files);
Tool unpack_tool(const json& value, ReceivedFiles& files);
std::shared_ptr<const TestOptions> unpack_options(const json& value, ReceivedFiles& files);
Problem unpack_rules(const json& value, ReceivedFiles& files);

}  // namespace gavel::cluster
