#pragma once

#include <memory>
#include <string>

#include "cli/console.h"
#include "cli/watch/keyboard.h"
#include "workflow/watch/watch.h"

namespace gavel::cli {

// How a watch shows itself: on one screen, as a log, or as lines of JSON. Only the main thread calls it.
class WatchView {
public:
    virtual ~WatchView() = default;

    virtual void started() {}
    virtual void progressed(const ProgressEvent& /*event*/) {}
    virtual void warned(const std::string& message) { warn(message); }
    // The tests have passed, and the stress test has begun.
    virtual void tested(const WatchReport& /*report*/) {}
    virtual void finished(const WatchReport& report) = 0;
    // Of what is no run: a problem that arrived, a sample that was saved.
    virtual void notice(const std::string& message) { note(printable_line(message)); }
    virtual void moved(bool /*has_other_problems*/) {}

    // Before each wait.
    virtual void refresh() {}
    // Negative if no keys are read.
    virtual int keyboard_fd() const { return -1; }
    // Once that is readable.
    virtual std::vector<KeyAction> read_keys() { return {}; }
    virtual void suspend() {}
};

// `wake_event` is an eventfd, on which the view asks for refresh().
std::unique_ptr<WatchView> make_watch_view(bool json, int wake_event);

}  // namespace gavel::cli
