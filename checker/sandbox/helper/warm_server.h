#pragma once

#include "checker/sandbox/helper/launch.h"
#include "checker/support/fd.h"

namespace gavel::helper {

// An interpreter that has started once, and forks a process for each run. It lives at the `full` level, under the
// filter and the limits of the runs themselves, with a socket to us as its descriptor 3.
//
// An order to it holds the names of the streams from 3 on and then the command, each ending in a NUL, with the streams
// attached. It reports "WAIT_STATUS CPU_MICROSECONDS PEAK_KIB" for each run, and zeros when it is ready for the first.
//
// Every failure is thrown, which ends the helper. Gavel then starts the program cold.
class WarmServer {
public:
    struct Report {
        int status = 0;
        Duration cpu{};
        Bytes memory;
    };

    // `plan` is that of the first run, so that the interpreter sets up its streams for files of their kind.
    WarmServer(const Launch& plan, Enclosure& enclosure);

    int pid() const { return pid_; }
    int fd() const { return socket_.get(); }  // readable when there is a report
    // It is under a run's limit on CPU time, so it must make way before its own forks add up to that.
    bool is_worn() const { return runs_ >= 1000; }

    void start_run(const Launch& plan);
    Report read_report() const;
    void require_running() const;

private:
    Fd socket_;
    int pid_ = 0;
    int runs_ = 0;
};

}  // namespace gavel::helper
