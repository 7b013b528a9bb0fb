#pragma once

#include <memory>

#include "checker/support/file.h"
#include "checker/support/text.h"

namespace gavel {

// A trusted program that runs outside the sandbox: our helper, or a toolchain that is asked where it lives.
class ChildProcess {
public:
    // `channel` becomes its descriptor `channel_number`; its other standard streams are /dev/null. Throws JudgeError.
    ChildProcess(const Path& executable, const Words& arguments, const Fd& channel, int channel_number);
    ~ChildProcess();  // kills it, unless wait() was called

    int wait();

private:
    struct State;
    std::unique_ptr<State> state_;
};

// What the program printed. Throws JudgeError if it fails or takes a minute.
std::string output_of(const Path& executable, const Words& arguments);

}  // namespace gavel
