#include "checker/grade/prelude_trial.h"

#include <utility>

#include "checker/call/driver.h"
#include "checker/call/wire.h"

namespace gavel {

void try_prelude(Engine& engine, const JudgingRules& rules) {
    if (!rules.function || rules.function->prelude.empty()) return;
    const auto fail = [](std::string_view cause) {
        throw JudgeError("the prelude " + replace_all(std::string(trim(cause)), "gavel_prelude.py", "the prelude"));
    };
    // Asked for a function that is not there, the driver names the first statement that failed.
    Signature signature = signature_of(*rules.function);
    signature.other_names.push_back(std::exchange(signature.name, "gavel_absent"));
    const SourceFiles empty{.name = "prelude", .language = "python3", .entry = "main.py", .files = {{"main.py", ""}}};
    Build build;
    try {
        build = engine.builder.build(with_python_driver(empty, signature), rules.compile_limits);
    } catch (const MissingToolchain&) {
        return;  // other languages only read its literals
    }
    if (!build.program) return fail("does not compile:\n" + build.log.substr(0, 4000));
    RunRequest request = request_for(*build.program, rules.checker_limits);
    request.channel = true;
    request.input = Blob::of(call_request(Values(), false));
    const RunResult run = engine.sandbox.run(request);
    if (!run.succeeded()) fail(describe_with_errors(run, request.limits));
    const Reply reply = read_reply(run.output.text());
    if (reply.kind != Reply::Kind::unusable) fail("ends the program");
    const std::size_t failure = reply.message.find("; line ");
    if (failure != std::string::npos) fail("fails: " + printable_line(reply.message.substr(failure + 2)));
}

}  // namespace gavel
