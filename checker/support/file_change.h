#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/blob.h"
#include "checker/support/error.h"
#include "checker/support/journal.h"
#include "checker/support/manifest.h"
#include "checker/support/text.h"

namespace gavel {

// What becomes of a different file that has the name already.
enum class InTheWay {
    refuse,   // an InputError
    keep,     // it is kept beside the new one, with a warning
    replace,  // the caller's manifest shows that nothing is lost
};

struct ChangeOptions {
    bool of_tests = false;              // a file is then kept as 1.in.edited, and otherwise as marks.kept.csv
    std::chrono::seconds patience{60};  // for another change in the same folder, also one of this process
};

// The one way to change a user's files. Writes and removals within one folder are staged, and at commit() they land
// whole or not at all, even if the process is killed or the disk is full. Without commit() nothing changes.
// Names are paths within the folder. Several threads may stage at once. Throws InputError and JudgeError.
class FileChange {
public:
    using Writer = std::function<void(const Path& draft)>;

    // Makes the folder if need be, locks it, and finishes a change that was cut short there.
    FileChange(const Path& folder, Warn warn, ChangeOptions options = {});
    FileChange(const FileChange&) = delete;
    FileChange& operator=(const FileChange&) = delete;
    ~FileChange();

    void write(const std::string& name, std::string_view bytes, InTheWay rule = InTheWay::refuse);
    void write(const std::string& name, const Blob& content, InTheWay rule = InTheWay::refuse);
    // `writer` makes the file, at the path that it is given.
    void write_with(const std::string& name, const Writer& writer, InTheWay rule = InTheWay::refuse);
    void remove(const std::string& name, InTheWay rule = InTheWay::refuse);
    void commit();

private:
    void make_way(const std::string& name, InTheWay rule);
    Path new_draft();
    void stage(const journal::Step& step);
    void release();

    Path folder_;
    Warn warn_;
    ChangeOptions options_;
    std::vector<Path> made_folders_;
    Fd lock_;
    std::atomic<std::size_t> drafts_{0};
    std::mutex mutex_;  // for the rest
    std::map<std::string, journal::Step> steps_;
    Words notes_;
};

// Call it before reading a folder that Gavel may have written to. Finishes a change that was cut short in it or above
// it, with a warning, or throws InputError if that cannot be done.
void finish_change(const Path& folder, const Warn& warn);
// The same, and for the folders under it too.
void finish_changes_under(const Path& folder, const Warn& warn);

}  // namespace gavel
