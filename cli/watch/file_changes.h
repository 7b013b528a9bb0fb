#pragma once

#include <map>
#include <set>
#include <string>

#include "checker/support/file.h"

struct inotify_event;

namespace gavel::cli {

// Tells when files are saved. It watches their folders, as many editors save by renaming a new file over the old.
// A folder that does not exist is passed over. Throws JudgeError if the kernel refuses a watch.
class FileChanges {
public:
    FileChanges();

    // Readable when take() has something to look at.
    int fd() const { return inotify_.get(); }

    // A file, or each file of a folder, when it is saved.
    void watch_program(const Path& path);
    // The tests and settings in a folder when they come, change or go, and the folder itself if it is made anew.
    void watch_tests(const Path& folder);
    // Only files that go, as the others are ours.
    void watch_removals(const Path& folder);
    void forget_all();

    // Reads what has happened, and returns whether any of it matters.
    bool take();
    // Returns once nothing has happened for a moment, as one save is often several steps.
    void settle();

private:
    struct Interest {
        Path folder;
        std::set<std::string> names;
        bool every_file = false;
        bool tests = false;
        bool removals = false;
    };

    Interest& interest_in(const Path& folder);
    void watch_name(const Path& path);
    bool matters(const inotify_event& event) const;

    Fd inotify_;
    std::map<int, Interest> interests_;  // by watch descriptor
};

}  // namespace gavel::cli
