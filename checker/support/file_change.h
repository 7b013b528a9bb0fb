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

// What becomes of a different file that has the name already. "Ours" is one that Gavel wrote and nobody edited.
enum class InTheWay {
    refuse,       // unless it is ours: an InputError
    keep,         // unless it is ours: it is kept beside the new one, with a warning
    always_keep,  // even if it is ours
    replace,      // the caller has made sure that nothing is lost
};

struct ChangeOptions {
    // Lists the files in the folder's `.gavel-written`, so that a later change may replace them.
    // Without it they are the user's from the start.
    bool remember = false;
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

    // The folder as it was before this change.
    const Manifest& written() const { return written_; }
    bool is_ours(const std::string& name) const;

private:
    void make_way(const std::string& name, InTheWay rule);
    Path new_draft();
    void stage(journal::Step step, const std::string& fingerprint);
    void release();

    Path folder_;
    Warn warn_;
    ChangeOptions options_;
    std::vector<Path> made_folders_;
    Fd lock_;
    Manifest written_;
    std::atomic<std::size_t> drafts_{0};
    std::mutex mutex_;  // for the rest
    std::map<std::string, journal::Step> steps_;
    Manifest next_;
    Words notes_;
};

// A change of one file that the user named. A link is written through, and a device or pipe directly.
void change_file(const Path& path, const FileChange::Writer& writer, InTheWay rule, const Warn& warn,
                 const ChangeOptions& options = {});

// Call it before reading a folder that Gavel may have written to. Finishes a change that was cut short in it or above
// it, with a warning, or throws InputError if that cannot be done.
void finish_change(const Path& folder, const Warn& warn);
// The same, and for the folders under it too.
void finish_changes_under(const Path& folder, const Warn& warn);

}  // namespace gavel
