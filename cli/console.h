#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "checker/problem/verdict.h"
#include "checker/support/events.h"
#include "checker/support/text.h"

// All that reaches the terminal goes through here. Every function is safe to call from any thread.
namespace gavel::cli {

using Json = nlohmann::ordered_json;

// To standard output, as it is: pass users' text through printable() first. Throws JudgeError if it cannot be written.
void print(std::string_view text);
// A value as JSON text, with invalid UTF-8 replaced.
std::string to_text(const Json& value);
// The command's one document. If a command throws before it printed any, main() prints {"schema", "error"}.
void print_json(const Json& document);
bool printed_anything();

// To standard error, escaped, above the progress line. A warning is shown once however often it is raised.
void warn(const std::string& message);
void note(std::string_view message);
void report_error(std::string_view message);

// Whether it is a terminal that can move its cursor.
bool is_capable_terminal(int fd);

// These add colour only if standard output is a terminal and NO_COLOR is not set.
enum class Style { bold, dim, good, bad, caution };
std::string styled(std::string_view text, Style style);
std::string styled(Verdict verdict);

// The columns that the text takes on a terminal, not counting colour.
std::size_t display_width(std::string_view text);
// The longest start of one line that takes at most so many columns.
std::string_view first_columns(std::string_view line, std::size_t most);
// Rows in aligned columns. `alignment` has an 'l' or an 'r' for each column.
std::string format_table(const std::vector<Words>& rows, std::string_view alignment, std::string_view indent = "");

// One live line on standard error, if that is a terminal: a bar, a count and an estimate. Gone when destroyed.
// A log file gets the same as a line of its own, once in each `log_interval`.
class Progress {
public:
    explicit Progress(std::string label, Duration log_interval = std::chrono::seconds(30));
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    // Cheap enough to call for every test. A `total` of 0 means that it is not known.
    void update(std::uint64_t done, std::uint64_t total, std::string_view detail = "");

private:
    std::string label_;
    Duration log_interval_;
    Clock::time_point last_logged_ = Clock::now();
    Clock::time_point first_update_{};
    Clock::time_point last_drawn_{};
    std::uint64_t first_done_ = 0;  // work that was resumed must not speed up the estimate
};

std::string_view label_of(Stage stage);  // "Searching"

// Shows a job's warnings, and its progress for as long as this lives.
class ProgressLine {
public:
    Events events();

private:
    std::mutex mutex_;
    std::map<Stage, Progress> stages_;
};

}  // namespace gavel::cli
