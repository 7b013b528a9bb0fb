#include "checker/compare/protocols.h"

#include <fmt/core.h>

#include "checker/sandbox/bundle.h"
#include "checker/support/blob_text.h"
#include "checker/support/error.h"

namespace gavel {
namespace {

constexpr Bytes longest_feedback = kibibytes(4);
constexpr const char* interactor_output = "output";
constexpr const char* next_pass_file = "feedback/nextpass.in";

CheckerResult faulty(std::string message) {
    return {.kind = CheckerResult::Kind::fault, .message = std::move(message)};
}

std::optional<std::string> feedback_text(const RunResult& run, const std::string& name, Bytes most = longest_feedback) {
    const auto file = find_in_bundle(run.files, "feedback/" + name);
    return file ? std::optional(std::string(trim(file->head(most)))) : std::nullopt;
}

std::optional<double> feedback_number(const RunResult& run, const std::string& name) {
    const auto text = feedback_text(run, name);
    if (!text) return std::nullopt;
    return in_context(name, [&] { return parse_number(*text); });
}

// Python, Java and Node then exit with 1, and Go with 2, which are also testlib's codes for a wrong answer. A trace
// whose first two lines are in the submission's output is only quoted.
bool died_of_an_uncaught_error(std::string_view said, const Blob& output) {
    const std::vector<std::string_view> lines = split(trim(said), '\n');
    for (std::size_t at = 0; at < lines.size(); ++at) {
        const std::string_view line = lines[at];
        const bool is_heading = line == "Traceback (most recent call last):" ||
                                line.starts_with("Exception in thread \"") ||
                                (line.starts_with("goroutine ") && line.ends_with(" [running]:"));
        if (is_heading ? at + 1 == lines.size() : !line.starts_with("    at ")) continue;
        const std::string_view last = is_heading ? lines[at + 1] : line;
        if (!contains(BlobText(output).view(), {line.begin(), last.end()})) return true;
    }
    return false;
}

CheckerResult read_kattis(const RunResult& run, const Limits& limits, std::string_view role) {
    if (!run.exited_with(42) && !run.exited_with(43)) {
        const std::string note =
            feedback_text(run, "judgeerror.txt").value_or(feedback_text(run, "judgemessage.txt").value_or(""));
        const char* const hint =
            " (the Kattis protocol has only 42 and 43; for testlib's, write \"protocol: testlib\" in gavel.yaml)";
        const bool meant_it = run.ending == Ending::exited && !died_of_an_uncaught_error(run.errors, {});
        return faulty(fmt::format("the {} {}{}{}", role, describe_with_errors(run, limits), meant_it ? hint : "",
                                  note.empty() ? "" : ": " + note));
    }
    CheckerResult checked{.kind = run.code == 42 ? CheckerResult::Kind::accepted : CheckerResult::Kind::rejected,
                          .team_message = feedback_text(run, "teammessage.txt").value_or(""),
                          .score = feedback_number(run, "score.txt"),
                          .multiplier = feedback_number(run, "score_multiplier.txt"),
                          .next_input = find_in_bundle(run.files, next_pass_file)};
    checked.message = feedback_text(run, "judgemessage.txt").value_or("");
    checked.full_message = feedback_text(run, "judgemessage.txt", mebibytes(1)).value_or("");
    if (checked.full_message == checked.message) checked.full_message.clear();
    if (checked.message.empty()) checked.message = checked.team_message;
    if (checked.message.empty() && run.code == 43) checked.message = trim(run.errors).substr(0, longest_feedback.count);
    if (!checked.next_input) return checked;
    if (run.code != 42) return faulty(fmt::format("the {} rejected the output but wrote nextpass.in", role));
    checked.feedback = keep_in_bundle(
        run.files, [](const std::string& name) { return name.starts_with("feedback/") && name != next_pass_file; });
    return checked;
}

// The number that follows `prefix` at the start of a line of testlib's message.
std::optional<double> number_after(const std::string& message, const std::string& prefix) {
    const std::size_t at = ('\n' + message).rfind('\n' + prefix);
    if (at == std::string::npos) return std::nullopt;
    const std::string_view rest = std::string_view(message).substr(at + prefix.size());
    return parse_number(rest.substr(0, rest.find_first_of(" \n)")));
}

// _pc(n) exits with n, or 50 + n, which may be any of the other codes, so only its message tells it apart. The status
// must agree, because a message can quote the contestant's output.
std::optional<double> part_mark(std::string_view said, int status) {
    const std::string prefix = "partially correct (";
    const std::string line(said.starts_with(prefix) ? said.substr(0, said.find('\n'))
                                                    : said.substr(said.rfind('\n') + 1));
    const auto percent = number_after(line, prefix);
    return percent == status || percent == status - 50 ? percent : std::nullopt;
}

CheckerResult read_testlib(const RunResult& run, const Limits& limits, std::string_view role, const Blob& output) {
    const std::string_view said = trim(run.errors);
    CheckerResult checked{.kind = CheckerResult::Kind::accepted,
                          .message = std::string(said.substr(0, longest_feedback.count))};
    const auto fault = [&] { return faulty(fmt::format("the {} {}", role, describe_with_errors(run, limits))); };
    if (run.ending != Ending::exited) return fault();
    if (const auto percent = part_mark(said, run.code)) {
        checked.multiplier = *percent / 100;
    } else if (run.code == 7 && said.starts_with("points points_info=")) {
        return faulty(
            fmt::format("the {} ended with testlib's quitpi, which is not supported, as it gives no number "
                        "of points; use quitp",
                        role));
    } else if (run.code == 7) {
        checked.score = number_after(std::string(said), "points ");
        if (!checked.score) return fault();
    } else if (run.code == 1 || run.code == 2 || run.code == 4 || run.code == 8) {
        if (died_of_an_uncaught_error(said, output)) return fault();
        checked.kind = CheckerResult::Kind::rejected;
    } else if (run.code != 0) {
        return fault();
    }
    checked.output = find_in_bundle(run.files, interactor_output).value_or(Blob());
    return checked;
}

// The submission's files may not pass for the test or for the checker's feedback.
Blob kattis_working_folder(const CheckerCall& call) {
    std::vector<NamedFile> files{{"feedback/", ""}};
    for (const NamedFile& file : call.submitted) {
        const std::string top = file.name.substr(0, file.name.find('/'));
        if (top != "input" && top != "answer" && top != "feedback") files.push_back(file);
    }
    Blob bundle = pack(files);
    call.feedback.for_each_chunk([&](std::string_view bytes) { bundle.append(bytes); });
    return bundle;
}

}  // namespace

RunRequest checker_request(const Program& checker, Protocol protocol, const Limits& limits, const CheckerCall& call) {
    const bool kattis = protocol == Protocol::kattis;
    // Whole paths, because a `run` script often changes to its own folder first.
    Words arguments = kattis ? Words{"input", "answer", "feedback/"} : Words{"input", interactor_output, "answer"};
    for (std::string& name : arguments) name.insert(0, "{work}/");
    arguments.insert(arguments.end(), call.arguments.begin(), call.arguments.end());
    RunRequest request = request_for(checker, limits, arguments);
    request.attachments = {{"input", call.input}, {"answer", call.answer}};
    request.keep_files = kattis || !call.output;
    if (kattis) {
        request.files = kattis_working_folder(call);
        request.input = call.output.value_or(Blob());
    } else if (call.output) {
        request.attachments.push_back({interactor_output, *call.output});
    }
    return request;
}

CheckerResult read_checker_result(Protocol protocol, const RunResult& run, const Limits& limits, std::string_view role,
                                  const Blob& output) {
    try {
        CheckerResult checked =
            protocol == Protocol::kattis ? read_kattis(run, limits, role) : read_testlib(run, limits, role, output);
        if (checked.kind == CheckerResult::Kind::rejected && checked.message.empty()) {
            checked.message = fmt::format("the {} rejected the output", role);
        }
        return checked;
    } catch (const InputError& error) {
        return faulty(fmt::format("the {} gave a bad score: {}", role, error.what()));
    }
}

}  // namespace gavel
