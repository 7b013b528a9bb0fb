#pragma once

#include <functional>
#include <string>

#include "checker/call/wire.h"
#include "checker/language/engine.h"
#include "checker/problem/judging_rules.h"
#include "checker/problem/verdict.h"

namespace gavel {

// One call of the submission. Its verdict is that of its ending alone.
struct MadeCall {
    TestResult result;
    Reply reply;
    std::string printed;
};

// An asserts file, which runs in a sandbox of its own and reaches the submission only through us. Threads share one.
class Asserts {
public:
    // Makes the call, and asks for the arguments back. wire.h tells of the labels.
    using Caller = std::function<MadeCall(const Call& call, const Value& labels)>;

    // The rules must have asserts. Throws JudgeError if the file does not compile.
    Asserts(Engine& engine, const JudgingRules& rules);

    // `printed` gets what the call that is to blame printed. Throws JudgeError if the file is at fault.
    TestResult judge(const std::string& test, const Caller& caller, std::string& printed) const;

private:
    Call call_in(Values message) const;

    Engine& engine_;
    Limits limits_;
    Signature signature_;
    std::string file_;
    Values briefing_;  // what the runner is told after the test's name
    Program runner_;
};

}  // namespace gavel
