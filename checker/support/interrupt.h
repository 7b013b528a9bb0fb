#pragma once

namespace gavel {

// From here on SIGINT, SIGTERM and SIGHUP only raise a flag. Waits then throw Interrupted, and destructors tidy up.
void catch_interrupts();
// Raises the flag as a signal would. Safe in a signal handler.
void request_interrupt();
// Raises the flag to end the work in progress, in a process that will go on.
void cancel_work();
// Once that work has ended: lowers the flag, unless a signal has raised it too.
void resume_work();
bool interrupted();
void throw_if_interrupted();
// Readable once the flag is up, for use in poll().
int interrupt_fd();
// Throws Interrupted if that comes first.
void wait_until_readable(int fd);

}  // namespace gavel
