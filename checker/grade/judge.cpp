#include "checker/grade/judge.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/compare/comparison.h"
#include "checker/grade/effects.h"
#include "checker/grade/exception.h"
#include "checker/grade/judge_pass.h"
#include "checker/grade/key.h"
#include "checker/grade/test_files.h"
#include "checker/problem/asserts_file.h"
#include "checker/support/encoding.h"
#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel {
namespace {

bool ran_out_of_heap(const Program& program, const RunResult& run) {
    const int status = run.ending == Ending::signalled ? 128 + run.code : run.code;
    return program.out_of_memory_status == status && contains(run.errors, program.out_of_memory_text);
}

Verdict verdict_of(Ending ending) {
    switch (ending) {
        case Ending::cpu_limit:
        case Ending::wall_limit:
            return Verdict::TLE;
        case Ending::memory_limit:
            return Verdict::MLE;
        case Ending::output_limit:
        case Ending::storage_limit:
            return Verdict::OLE;
        default:
            return Verdict::RTE;
    }
}

// testlib has no way to reject with points. Part marks are no pass where there are no scores to give, and no marks
// are no pass where there were some to get.
CheckerResult checker_result_in(const JudgingRules& rules, const Case& test, Protocol protocol, const RunResult& run,
                                std::string_view role, const Blob& output = {}) {
    CheckerResult checked = read_checker_result(protocol, run, rules.checker_limits, role, output);
    if (protocol != Protocol::testlib || checked.kind != CheckerResult::Kind::accepted) return checked;
    const double mark = checked.score.value_or(checked.multiplier.value_or(1));
    if (rules.scored ? mark <= 0 && !options_of(test).may_score_nothing : mark < 1) {
        checked.kind = CheckerResult::Kind::rejected;
        if (rules.scored && mark == 0) checked.score = checked.multiplier = std::nullopt;
    }
    return checked;
}

// For a Kattis checker. Our name for a compiled program would mean nothing to it, so that file is spared the copying.
std::vector<NamedFile> submitted_files(const Program* program, Protocol protocol) {
    std::vector<NamedFile> files;
    if (program == nullptr || protocol != Protocol::kattis) return files;
    const Path& folder = program->view.program;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        const std::string name = entry.path().lexically_relative(folder);
        if (!entry.is_regular_file() || name.starts_with('.') || "{program}/" + name == program->command.front())
            continue;
        files.push_back({name, Blob::open(entry.path()).text()});
    }
    return files;
}

// build_with_sanitizers() made it, for a caller that reads its reports.
bool shows_reports(const Program& program) {
    return std::ranges::any_of(program.environment,
                               [](const std::string& setting) { return setting.starts_with("UBSAN_OPTIONS="); });
}

TestResult judge_fault(std::string message) {
    return {.verdict = Verdict::JE, .message = std::move(message)};
}

}  // namespace

Case open_case(const JudgingRules& rules, const Test& test) {
    Case opened = test.in_memory ? *test.in_memory
                                 : Case{Blob::open(test.input), test.answer.empty() ? Blob() : Blob::open(test.answer)};
    if (!opened.options) opened.options = test.options;
    if (!test.in_memory && test.answer.empty() && options_of(opened).has_effects()) opened.answered = false;
    if (rules.clean_test_files) {
        if (!rules.raw_input) opened.input = clean_text(opened.input);
        opened.answer = clean_text(opened.answer);
    }
    return opened;
}

TestResult judge_ending(const Program& program, const RunResult& run, const Limits& limits) {
    TestResult result{
        .verdict = Verdict::AC, .cpu = run.cpu, .wall = run.wall, .memory = run.memory, .borderline = run.borderline};
    if (run.succeeded()) return result;
    result.verdict = verdict_of(run.ending);
    result.idle = run.ending == Ending::wall_limit;
    RunResult shown = run;
    // R always tries to run rm as it ends, so that refusal explains nothing.
    if (program.language == "r" && run.refusal == Refusal::process) shown.refusal = Refusal::none;
    result.message = describe_with_exception(shown, limits);
    if (result.verdict == Verdict::RTE && ran_out_of_heap(program, run)) {
        result.verdict = Verdict::MLE;
        result.message = fmt::format("ran out of heap under the limit of {}", format_size(limits.memory));
    }
    return result;
}

Judge::Judge(Engine& engine, JudgingRules rules) : engine_(engine), rules_(rules), runtime_alone_(engine) {
    for (const Tool& tool : rules.checkers)
        checkers_.push_back({engine.build_tool(tool.source, "checker"), tool.protocol});
    if (rules.interactor) {
        interactor_ = {engine.build_tool(rules.interactor->source, "interactor"), rules.interactor->protocol};
    }
    if (rules.function) signature_ = signature_of(*rules.function);
    if (rules.asserts()) asserts_.emplace(engine, rules);
    // The limits that these three give to one program are added for that program alone.
    rules.limits = {};
    rules.allowances.clear();
    rules.time_scale = 1;
    key_ = Hasher().add(version()).add(to_string(engine.sandbox.isolation())).add(key_of(rules, engine)).hex();
}

std::string Judge::key(const Program& program, const Limits& limits) const {
    return Hasher().add(key_).add(program.key).add(key_of(limits)).hex();
}

RunRequest Judge::request_with_options(const Program& program, const Limits& limits, const Case& test) const {
    const TestOptions& options = options_of(test);
    RunRequest request = request_for(program, limits, options.submission_arguments);
    if (options.files.empty()) {
        request.files = without_expected_files(request.files, options.expected_files);
        return request;
    }
    add_test_files(request, program, options, rules_);
    return request;
}

RunRequest Judge::request(const Program& program, const Limits& limits, const Case& test) const {
    if (signature_) return call_run(program, limits, test, call_of(test));
    RunRequest request = request_with_options(program, limits, test);
    if (!rules_.output_limit_final) request.limits.output = std::max(limits.output, test.answer.size() * 2);
    if (rules_.input_file.empty()) {
        request.input = test.input;
    } else {
        request.attachments.push_back({rules_.input_file, test.input});
    }
    request.output_file = rules_.output_file;
    if (const Path& expected = options_of(test).expected_files; !expected.empty())
        ask_for_left_files(request, expected, rules_.output_limit_final);
    request.keep_files |= !test.kept_files.empty();
    request.kept_names.insert(request.kept_names.end(), test.kept_files.begin(), test.kept_files.end());
    return request;
}

TestResult Judge::ending_of(const Program& program, const RunResult& run, const Limits& limits) const {
    require_whole_build(program);
    TestResult result = judge_ending(program, run, limits);
    if (!run.succeeded()) result.message += runtime_alone_.note_on(program, limits, run.ending);
    if (!run.errors.empty()) heed_sanitizers(program, run, result);
    return result;
}

void Judge::heed_sanitizers(const Program& program, const RunResult& run, TestResult& result) const {
    const std::string report = sanitizer_headline(run.errors);
    if (rules_.sanitize && is_c_or_cpp(program.language)) {
        if (result.verdict != Verdict::RTE) return;
        if (contains(run.errors, "ReserveShadowMemoryRange failed") || contains(run.errors, "ASan cannot proceed")) {
            throw JudgeError("the sanitizers cannot start here: " + std::string(first_bytes(trim(run.errors), 300)));
        }
        if (!report.empty()) result.message = "stopped by a sanitizer: " + report;
    } else if (run.succeeded() && !report.empty() && !shows_reports(program)) {
        if (!is_c_or_cpp(program.language) && program.language != executable_language) return;
        // The user's own -fsanitize=undefined lets the run go on, and nothing shows the stderr of a run that passes.
        const std::lock_guard lock(mutex_);
        if (!warned_of_.insert(program.key).second) return;
        engine_.warn(fmt::format("a sanitizer let {} go on past this, which --sanitize makes a failure: {}",
                                 program.name, report));
    }
}

void Judge::check_output(Pass& pass, const Case& test, const Blob& output, const Program* author) const {
    const Words& arguments = options_of(test).checker_arguments;
    if (checkers_.empty()) {
        const CompareOptions options = parse_compare_flags(arguments);
        const Comparison compared =
            in_context("the answer", [&] { return compare_output(output, test.answer, options); });
        // A file that it must leave has not been looked at yet, and may be wrong too.
        if (options_of(test).expected_files.empty()) pass.result.accepted_by = compared.accepted_by;
        pass.result.layout_differs = compared.layout_differs;
        const std::optional<Difference>& found = compared.difference;
        if (!found) return;
        pass.output_mark = found->output_offset + found->shared;
        pass.answer_mark = found->answer_offset + found->shared;
        pass.take({.kind = CheckerResult::Kind::rejected, .message = found->message});
        return;
    }
    const CheckerCall call{test.input, test.answer,   output,
                           arguments,  pass.feedback, submitted_files(author, checkers_.front().protocol)};
    for (const BuiltTool& checker : checkers_) {
        const Limits& limits = rules_.checker_limits;
        const RunResult run = engine_.sandbox.run(checker_request(checker.program, checker.protocol, limits, call));
        require_whole_build(checker.program);
        pass.take(checker_result_in(rules_, test, checker.protocol, run, "checker", output));
        if (pass.result.verdict != Verdict::AC) return;
    }
}

Judge::Pass Judge::run_pass(const Program& program, const Limits& limits, const Case& test, const Blob& feedback,
                            Session& session) const {
    if (interactor_) return run_interactive_pass(program, limits, test, feedback);
    if (signature_) {
        const Call call = call_of(test);
        const RunRequest asked = call_run(program, limits, test, call);
        return pass_of_call(program, asked.limits, test, call, make_call(asked, session));
    }
    const RunRequest asked = request(program, limits, test);
    RunResult run = engine_.sandbox.run(asked);
    const TestOptions& options = options_of(test);
    const bool as_stated = options.exit_status == 0 || ended_on_purpose(run, options.exit_status, rules_);
    const int code = run.code;
    if (options.exit_status != 0 && as_stated) run.code = 0;  // a success, for this test
    Pass pass{.result = ending_of(program, run, asked.limits),
              .output = run.output,
              .errors = std::move(run.errors),
              .ending = run.ending,
              .code = code,
              .files = run.files,
              .feedback = feedback};
    if (!as_stated) note_expected_status(pass.result, run, options.exit_status);
    const bool output_counts = test.answered || !checkers_.empty();
    if (pass.result.verdict == Verdict::AC && output_counts) check_output(pass, test, run.output, &program);
    if (pass.result.verdict == Verdict::AC && !options.expected_files.empty()) check_left_files(pass, test, run.files);
    return pass;
}

Judge::Pass Judge::run_interactive_pass(const Program& program, const Limits& limits, const Case& test,
                                        const Blob& feedback) const {
    RunRequest asked = request(program, limits, test);
    asked.attachments.clear();  // the input is the interactor's secret
    asked.output_file.clear();
    const Protocol protocol = interactor_->protocol;
    // With testlib the arguments are for the checker that follows.
    const Words arguments = protocol == Protocol::kattis ? options_of(test).checker_arguments : Words{};
    const CheckerCall call{test.input, test.answer, std::nullopt,
                           arguments,  feedback,    submitted_files(&program, protocol)};
    const auto checker_result_of = [&](const RunResult& run) {
        return checker_result_in(rules_, test, protocol, run, "interactor");
    };
    const Dialogue dialogue = engine_.sandbox.run_dialogue(
        asked, checker_request(interactor_->program, protocol, rules_.checker_limits, call),
        [&](const RunResult& run) { return checker_result_of(run).kind == CheckerResult::Kind::accepted; });
    Pass pass{.result = ending_of(program, dialogue.submission, asked.limits),
              .errors = dialogue.submission.errors,
              .transcript = dialogue.transcript,
              .interactive = true};
    require_whole_build(interactor_->program);
    if (dialogue.interactor_dismissed) return pass;

    // A broken interactor comes first, then one that rejected by itself, then the submission's own failure.
    const CheckerResult checked = checker_result_of(dialogue.interactor);
    const bool overrides = checked.kind == CheckerResult::Kind::fault || dialogue.interactor_gave_up();
    if (!overrides && pass.result.verdict != Verdict::AC) return pass;
    pass.take(checked);
    if (pass.result.verdict != Verdict::AC) return pass;
    pass.output = checked.output;
    if (!checkers_.empty()) check_output(pass, test, checked.output, &program);
    return pass;
}

TestResult Judge::judge(const Program& program, const Limits& limits, const Case& test, Blob* output,
                        std::string* errors, Session* session) const {
    Observed observed;
    TestResult result = observe(program, limits, test, observed, session);
    if (output != nullptr) *output = std::move(observed.output);
    if (errors != nullptr) *errors = std::move(observed.errors);
    return result;
}

TestResult Judge::observe(const Program& program, const Limits& limits, const Case& test, Observed& observed,
                          Session* session) const {
    try {
        Session own(engine_.sandbox);
        if (session == nullptr) session = &own;
        if (const std::optional<std::string> name = asserts_test_of(rules_, test)) {
            return judge_by_asserts(program, limits, test, *name, *session, observed.errors);
        }
        Case current = test;
        Pass pass = run_pass(program, limits, current, {}, *session);
        for (unsigned done = 1; pass.result.verdict == Verdict::AC && pass.next_input; ++done) {
            if (done >= rules_.passes) {
                return judge_fault(
                    fmt::format("the checker asked for pass {}, and the most is {}", done + 1, rules_.passes));
            }
            current.input = *pass.next_input;
            Pass next = run_pass(program, limits, current, pass.feedback, *session);
            next.follow(pass);
            if (next.result.verdict != Verdict::AC) next.result.message.insert(0, fmt::format("pass {}: ", done + 1));
            pass = std::move(next);
        }
        observed = {pass.output, pass.errors, pass.ending, pass.code, pass.files};
        return pass.with_evidence(current);
    } catch (const std::runtime_error& error) {
        return judge_fault(error.what());
    }
}

TestResult Judge::judge(const Program& program, const Limits& limits, const Test& test, Session* session) const {
    try {
        return judge(program, limits, open_case(rules_, test), nullptr, nullptr, session);
    } catch (const std::runtime_error& error) {
        return judge_fault(error.what());
    }
}

TestResult Judge::check(const Case& test, const Blob& output) const {
    try {
        Pass pass{.output = output};
        if (!signature_ || !checkers_.empty()) {
            check_output(pass, test, output, nullptr);
            return pass.with_evidence(test);
        }
        std::optional<Value> result;
        try {
            result = read_value(output.text());
        } catch (const InputError& error) {
            pass.take({.kind = CheckerResult::Kind::rejected, .message = error.what()});
        }
        if (result) check_result(pass, test, *result, nullptr);
        return pass.with_evidence(test);
    } catch (const std::runtime_error& error) {
        return judge_fault(error.what());
    }
}

}  // namespace gavel
