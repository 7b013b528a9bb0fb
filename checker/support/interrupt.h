#pragma once

namespace gavel {

// From here on SIGINT, SIGTERM and SIGHUP only raise a flag. Waits then throw Interrupted, and destructors tidy up.
void catch_interrupts();
// Raises the flag as a signal would. Safe in a signal handler.
void request_interrupt();
bool interrupted();
void throw_if_interrupted();
// Readable once the flag is up, for use in poll().
int interrupt_fd();
// Throws Interrupted if that comes first.
void wait_until_readable(int fd);

}  // namespace gavel
