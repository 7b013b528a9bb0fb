#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "cluster/messages.h"

namespace gavel::cluster {

// The files of a run, on the client's side. Each goes to the server at most once.
class Outbox {
public:
    using Store = std::function<void(const std::string& subject, std::string_view data)>;

    Outbox(RunNames run, Store store) : run_(std::move(run)), store_(std::move(store)) {}

    FileId send(const Blob& content);
    // Only hashes it: it is sent when a worker finds that its cache lacks it. Throws InputError.
    FileId promise(const Path& file);
    // Throws BadMessage for a file that was neither sent nor promised.
    void keep_promise(const std::string& hash);

private:
    void upload(const FileId& file, const Blob& content);

    RunNames run_;
    Store store_;
    std::map<std::string, std::string> promised_;  // paths by hash
    std::set<std::string> sent_;
};

}  // namespace gavel::cluster
