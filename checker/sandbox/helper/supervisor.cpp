#include "checker/sandbox/helper/supervisor.h"

#include <sys/signalfd.h>

#include <csignal>

#include "checker/sandbox/bundle_format.h"
#include "checker/sandbox/helper/launch.h"
#include "checker/sandbox/helper/watch.h"
#include "checker/sandbox/system_call.h"

namespace gavel::helper {
namespace {

Fd watch_for_children() {
    sigset_t signals;
    ::sigemptyset(&signals);
    ::sigaddset(&signals, SIGCHLD);
    Fd fd(checked(::signalfd(-1, &signals, SFD_CLOEXEC), "watch for children"));
    ::sigaddset(&signals, SIGPIPE);  // if gavel is killed we still tidy up
    ::sigprocmask(SIG_SETMASK, &signals, nullptr);
    return fd;
}

}  // namespace

Supervisor::Supervisor(const protocol::Message& setup)
    : setup_(setup.head<protocol::Setup>()),
      child_signals_(watch_for_children()),
      enclosure_(setup_.isolation == Isolation::full ? enter_namespaces(setup) : enclose_on_host(setup)) {}

protocol::Message Supervisor::run(Received& received) {
    const protocol::Message& message = received.message;
    const auto order = message.head<protocol::Order>();
    std::size_t taken = 0;
    const auto next_descriptor = [&] { return received.descriptors.at(taken++).get(); };
    const int input = next_descriptor();
    const int output = next_descriptor();
    const int files_in = order.has_files ? next_descriptor() : -1;
    const int files_out = order.keep_files ? next_descriptor() : -1;

    int errors[2];
    checked(::pipe2(errors, O_CLOEXEC), "make a pipe");
    Fd errors_reader(errors[0]);
    const Fd errors_writer(errors[1]);  // held open, so that the program's exit wakes us once and not twice
    ::fcntl(errors_reader.get(), F_SETFL, O_NONBLOCK);

    Launch plan{message,
                {input, output, errors[1]},
                message.all(protocol::Field::attachment),
                setup_.compiler,
                setup_.isolation == Isolation::full};
    while (taken < received.descriptors.size()) plan.streams.push_back(next_descriptor());
    Fd null;
    if (const std::string_view file = message.one(protocol::Field::output_file); !file.empty()) {
        null = Fd(checked(::open("/dev/null", O_WRONLY | O_CLOEXEC), "open /dev/null"));
        plan.streams[1] = null.get();
        plan.streams.push_back(output);
        plan.names.push_back(file);
    }

    enclosure_->prepare(message.one(protocol::Field::program), order.storage, plan.streams);
    bundle_format::unpack(files_in, AT_FDCWD);
    const Clock::time_point start = Clock::now();
    const int pid = launch(plan, *enclosure_);
    // In a dialogue these are pipes, whose other ends must see the program close them.
    received.descriptors[0].close();
    const bool output_is_pipe = ::lseek(output, 0, SEEK_CUR) < 0;
    if (output_is_pipe) received.descriptors[1].close();

    Watch watch(order,
                {pid, start, output_is_pipe ? -1 : output, std::move(errors_reader), child_signals_.get(),
                 setup_.isolation != Isolation::none},
                *enclosure_);
    protocol::Message reply = watch.finish();
    if (order.keep_files && reply.head<protocol::Reply>().ending == Ending::exited) {
        bundle_format::pack(AT_FDCWD, files_out, false);
    }
    return reply;
}

}  // namespace gavel::helper
