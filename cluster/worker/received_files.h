#pragma once

#include <mutex>
#include <set>
#include <string>

#include "cluster/worker/run_link.h"

namespace gavel::cluster {

// The files of one run, on a worker. Each is a regular file named by its hash, in a folder that no sandboxed program
// can see, and a hard link to the copy in the worker's cache, so that trimming the cache never takes one that is in
// use. Threads share one.
class ReceivedFiles {
public:
    // The run's files may take up to `cap`.
    ReceivedFiles(const RunLink& link, Bytes cap) : link_(link), cap_(cap) {}

    Path place_of(const FileId& file) const { return folder_.path() / file.hash; }
    // Puts the file in its place, from the cache or else from the server. Throws JudgeError unless it has its hash.
    Path fetch(const FileId& file);
    std::string read(const FileId& file, Bytes limit);
    // The folder that a bundle unpacks to.
    Path fetch_folder(const FileId& bundle);

private:
    bool has(const FileId& file);
    void download(const FileId& file) const;

    const RunLink& link_;
    Bytes cap_;
    TempFolder folder_;
    std::mutex fetching_;
    Bytes total_;
    Bytes untrimmed_;
    std::mutex mutex_;
    std::set<std::string> present_;
};

}  // namespace gavel::cluster
