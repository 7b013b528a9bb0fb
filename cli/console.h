#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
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

std::string_view label_of(Stage stage);  // "Searching"

// Shows a job's warnings, and its progress for as long as this lives: one live line on standard error, with a bar, a
// count and an estimate. A log file gets the same as a line of its own, twice a minute.
class ProgressLine {
public:
    ProgressLine() = default;
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    Events events();

private:
    struct Start {
        Clock::time_point time;
        std::uint64_t done = 0;  // work that was resumed must not speed up the estimate
    };

    void show(const ProgressEvent& event);

    std::map<Stage, Start> starts_;
    Clock::time_point last_shown_ = Clock::now();
};

}  // namespace gavel::cli
