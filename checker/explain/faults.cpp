#include "checker/explain/faults.h"

#include <re2/re2.h>

#include <algorithm>

#include "checker/support/error.h"

namespace gavel {
namespace {

constexpr std::size_t most_faults = 5;

// A lone file was built under another name.
std::string name_for_user(const SourceFiles& source, std::size_t file) {
    return file == 0 && !fs::is_directory(source.name) ? Path(source.name).filename().string()
                                                       : source.files[file].name;
}

// Which of the program's files a tool means by `path`. Java gives no folder, and names a lone file after its class.
std::optional<std::size_t> file_meant(const std::string& path, const SourceFiles& source) {
    if (path.starts_with("/usr/") || path.starts_with("/rustc/") || contains(path, "/lib/py")) return {};
    std::optional<std::size_t> best;
    for (std::size_t at = 0; at < source.files.size(); ++at) {
        const std::string& name = source.files[at].name;
        const bool matches = path == name || path.ends_with('/' + name) || name.ends_with('/' + path);
        if (matches && (!best || name.size() > source.files[*best].name.size())) best = at;
    }
    if (!best && path.ends_with(".java") && !fs::is_directory(source.name)) return 0;
    return best;
}

std::optional<Fault> fault_at(const SourceFiles& source, std::size_t file, unsigned line) {
    std::string_view rest = source.files[file].content;
    for (unsigned at = 1; at < line && !rest.empty(); ++at)
        rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
    if (line == 0 || rest.empty()) return {};
    return Fault{.file = name_for_user(source, file),
                 .file_index = file,
                 .line = line,
                 .code = std::string(first_bytes(trim(rest.substr(0, rest.find('\n'))), 300))};
}

// From `File "main.py", line 3`, "main.py, line 3", "Main.java:3", "main.php on line 3", "main.ts(3,1)" or
// "line 3 of main.pas".
std::optional<Fault> place_in(std::string_view text, const SourceFiles& source) {
    static const RE2 place(R"re(([^\s"'():]+\.\w+)(?:"?, line | on line |:|\()(\d{1,9})\b)re", RE2::Latin1);
    static const RE2 pascal_place(R"(line (\d{1,9}) of (\S+))", RE2::Latin1);
    static const RE2 java_library(R"(^\s*at (?:java|jdk|sun|kotlin)\.)", RE2::Latin1);
    re2::StringPiece rest(text.data(), text.size());
    if (RE2::PartialMatch(rest, java_library)) return {};
    std::string path;
    unsigned line = 0;
    while (RE2::FindAndConsume(&rest, place, &path, &line) || RE2::FindAndConsume(&rest, pascal_place, &line, &path)) {
        if (const auto file = file_meant(path, source)) return fault_at(source, *file, line);
    }
    return {};
}

// The innermost call in the program's own code, which Python lists last and the others first.
std::optional<Fault> place_in_trace(std::string_view trace, const SourceFiles& source) {
    std::vector<std::string_view> lines = split(trace, '\n');
    if (source.language == "python3" || source.language == "pypy3") std::ranges::reverse(lines);
    for (const std::string_view line : lines) {
        if (contains(line, "Warning: ")) continue;
        if (auto fault = place_in(line, source)) return fault;
    }
    return {};
}

std::optional<Fault> place_in_log(std::string_view log, const SourceFiles& source) {
    const std::vector<std::string_view> lines = split(log, '\n');
    const auto error = std::ranges::find_if(lines, [](std::string_view line) {
        return contains(line, " error: ") || line.starts_with("error:") || line.starts_with("error[");
    });
    if (error == lines.end()) return place_in_trace(log, source);
    if (auto fault = place_in(*error, source)) return fault;
    if (error + 1 != lines.end() && contains(error[1], "--> ")) return place_in(error[1], source);  // Rust
    const auto use = std::find_if(lines.begin(), error, [](auto line) { return contains(line, "required from here"); });
    return use != error ? place_in(*use, source) : std::nullopt;
}

std::optional<Fault> explained_fault(const Explanation& explanation, const SourceFiles& source) {
    for (std::size_t file = 0; file < source.files.size(); ++file) {
        if (name_for_user(source, file) != explanation.file) continue;
        std::optional<Fault> fault = fault_at(source, file, explanation.line);
        if (!fault) break;
        fault->test = explanation.test;
        fault->explained = true;
        return fault;
    }
    return {};
}

}  // namespace

std::vector<Fault> faults_of(const BatchResult& batch, const SubmissionResult& submission, const SourceFiles& source) {
    std::vector<Fault> faults;
    const auto add = [&](const std::optional<Fault>& fault) {
        if (!fault) return;
        const auto same = std::ranges::find_if(faults, [&](const Fault& known) {
            return known.file_index == fault->file_index && known.line == fault->line;
        });
        if (same == faults.end()) {
            if (faults.size() < most_faults) faults.push_back(*fault);
        } else if (!student_may_see(*batch.problem, *same) && student_may_see(*batch.problem, *fault)) {
            *same = *fault;
        }
    };
    if (submission.outcome.verdict == Verdict::CE) add(place_in_log(batch.compile_log(submission), source));
    if (submission.explanation) add(explained_fault(*submission.explanation, source));
    for (const TestRecord& record : submission.tests) {
        if (record.verdict != Verdict::RTE) continue;
        const std::optional<Evidence> evidence = batch.details(record).evidence;
        if (!evidence) continue;
        std::optional<Fault> fault =
            place_in_trace(evidence->call.empty() ? evidence->errors : evidence->trace, source);
        if (fault) fault->test = record.test;
        add(fault);
    }
    return faults;
}

void add_faults(const Languages& languages, const std::vector<Submission>& submissions, BatchResult& batch) {
    for (std::size_t at = 0; at < submissions.size(); ++at) {
        SubmissionResult& result = batch.submissions[at];
        if (result.outcome.verdict != Verdict::CE && !result.explanation && result.count(Verdict::RTE) == 0) continue;
        try {
            result.faults = faults_of(batch, result, read_source(submissions[at].source, languages));
        } catch (const InputError&) {
            result.faults.clear();  // a source that cannot be read has no line to mark
        }
    }
}

bool student_may_see(const Problem& problem, const Fault& fault) {
    return !fault.test || fault.explained || problem.tests[*fault.test].sample;
}

}  // namespace gavel
