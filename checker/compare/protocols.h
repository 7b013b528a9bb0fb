#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/language/program.h"
#include "checker/sandbox/bundle.h"

// How a checker or an interactor is called, and what its answer means.
namespace gavel {

enum class Protocol { testlib, kattis };

struct CheckerCall {
    Blob input;
    Blob answer;
    std::optional<Blob> output;  // none for an interactor
    Words arguments;
    Blob feedback;                     // a bundle that an earlier pass left
    std::vector<NamedFile> submitted;  // Kattis: the submission's files, which the checker may look at
};

struct CheckerResult {
    enum class Kind { accepted, rejected, fault };

    Kind kind = Kind::fault;
    std::string message;
    std::string full_message;  // if `message` is only its start
    std::string team_message;
    std::optional<double> score;
    std::optional<double> multiplier;
    std::optional<Blob> next_input;  // Kattis: run the submission again on this
    Blob feedback;                   // Kattis: the bundle for the next pass
    Blob output;                     // testlib interactor: what it wrote for the checker
};

RunRequest checker_request(const Program& checker, Protocol protocol, const Limits& limits, const CheckerCall& call);
// `role` is "checker" or "interactor". `output` is what it got from the submission, as far as that was kept.
CheckerResult read_checker_result(Protocol protocol, const RunResult& run, const Limits& limits, std::string_view role,
                                  const Blob& output = {});

}  // namespace gavel
