#include "cli/console.h"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstdlib>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "checker/support/error.h"
#include "checker/support/file.h"

namespace gavel::cli {
namespace {

std::mutex console_mutex;
bool progress_is_drawn = false;
bool output_started = false;

bool shows_progress() {
    static const bool shows = is_capable_terminal(STDERR_FILENO);
    return shows;
}

void erase_progress() {
    if (std::exchange(progress_is_drawn, false)) write_all(STDERR_FILENO, "\r\x1b[K");
}

void write_diagnostic(std::string_view prefix, std::string_view message) {
    const std::lock_guard lock(console_mutex);
    erase_progress();
    write_all(STDERR_FILENO, fmt::format("{}{}\n", prefix, printable(trim(message))));
}

// The size in bytes of the longest start of `text` that fits in `most` columns, and the columns that it takes.
std::pair<std::size_t, std::size_t> fit_columns(std::string_view text, std::size_t most) {
    std::size_t at = 0;
    std::size_t columns = 0;
    while (at < text.size()) {
        if (text[at] == '\x1b') {
            at = std::min(text.find('m', at), text.size() - 1) + 1;
            continue;
        }
        utf8proc_int32_t point = 0;
        const auto size = ::utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(&text[at]),
                                             static_cast<utf8proc_ssize_t>(text.size() - at), &point);
        const auto taken = static_cast<std::size_t>(size > 0 ? ::utf8proc_charwidth(point) : 1);
        if (columns + taken > most) break;
        columns += taken;
        at += size > 0 ? static_cast<std::size_t>(size) : 1;
    }
    return {at, columns};
}

}  // namespace

void print(std::string_view text) {
    const std::lock_guard lock(console_mutex);
    erase_progress();
    output_started = true;
    // A reader that has seen enough, such as head, is no fault.
    if (!write_all(STDOUT_FILENO, text) && errno != EPIPE) throw JudgeError(with_errno("cannot write the output"));
}

std::string to_text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

void print_json(const Json& document) {
    print(to_text(document) + '\n');
}

bool printed_anything() {
    const std::lock_guard lock(console_mutex);
    return output_started;
}

void warn(const std::string& message) {
    static std::set<std::string> shown;
    {
        const std::lock_guard lock(console_mutex);
        if (!shown.insert(message).second) return;
    }
    write_diagnostic("gavel: warning: ", message);
}

void note(std::string_view message) {
    write_diagnostic("", message);
}

void report_error(std::string_view message) {
    write_diagnostic("gavel: error: ", message);
}

bool is_capable_terminal(int fd) {
    const char* const term = std::getenv("TERM");
    return ::isatty(fd) == 1 && (term == nullptr || std::string_view(term) != "dumb");
}

std::string styled(std::string_view text, Style style) {
    static const bool colour = [] {
        const char* const refused = std::getenv("NO_COLOR");
        return is_capable_terminal(STDOUT_FILENO) && (refused == nullptr || *refused == 0);
    }();
    constexpr std::string_view codes[] = {"1", "2", "32", "31", "33"};
    return colour ? fmt::format("\x1b[{}m{}\x1b[0m", codes[static_cast<std::size_t>(style)], text) : std::string(text);
}

std::string styled(Verdict verdict) {
    const bool failed = verdict == Verdict::WA || verdict == Verdict::RTE || verdict == Verdict::JE;
    return styled(to_string(verdict), verdict == Verdict::AC ? Style::good : failed ? Style::bad : Style::caution);
}

std::size_t display_width(std::string_view text) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
    return std::ranges::all_of(text, is_plain) ? text.size() : fit_columns(text, SIZE_MAX).second;
}

std::string_view first_columns(std::string_view line, std::size_t most) {
    return line.substr(0, fit_columns(line, most).first);
}

std::string format_table(const std::vector<Words>& rows, std::string_view alignment, std::string_view indent) {
    std::vector<std::size_t> widths;
    for (const Words& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], display_width(row[at]));
    }
    std::string table;
    for (const Words& row : rows) {
        std::string line(indent);
        for (std::size_t at = 0; at < row.size(); ++at) {
            const bool right = at < alignment.size() && alignment[at] == 'r';
            const std::size_t padding = widths[at] - display_width(row[at]);
            line.append(right ? padding : 0, ' ').append(row[at]).append(right ? 2 : padding + 2, ' ');
        }
        table.append(line, 0, line.find_last_not_of(' ') + 1) += '\n';
    }
    return table;
}

ProgressLine::~ProgressLine() {
    const std::lock_guard lock(console_mutex);
    erase_progress();
}

void ProgressLine::show(const ProgressEvent& event) {
    const std::lock_guard lock(console_mutex);
    const Clock::time_point now = Clock::now();
    Start& start = starts_[event.stage];
    if (start.time == Clock::time_point{} || event.done < start.done) start = {now, event.done};
    if (!shows_progress() && now - last_shown_ < std::chrono::seconds(30)) return;
    if (progress_is_drawn && now - last_shown_ < std::chrono::milliseconds(80)) return;
    last_shown_ = now;

    std::string line = fmt::format("{} {}", label_of(event.stage), format_count(event.done));
    if (const std::uint64_t total = event.total; total > 0) {
        constexpr std::uint64_t cells = 20;
        const std::uint64_t done = std::min<std::uint64_t>(event.done, total);
        line = fmt::format("{} [{:-<{}}] {}/{}", label_of(event.stage), std::string(done * cells / total, '#'), cells,
                           format_count(done), format_count(total));
        if (done > start.done && now - start.time > std::chrono::seconds(1)) {
            const double remaining = static_cast<double>(total - done) / static_cast<double>(done - start.done);
            const auto left = std::chrono::ceil<std::chrono::seconds>(scaled(since(start.time), remaining));
            line += fmt::format(", about {} left", format_duration(left));
        }
    }
    line = printable_line(event.detail.empty() ? line : fmt::format("{}  {}", line, event.detail));
    if (!shows_progress()) {
        write_all(STDERR_FILENO, line + '\n');
        return;
    }
    winsize window{};
    const bool sized = ::ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 1;
    line.resize(fit_columns(line, sized ? window.ws_col - 1U : 79U).first);
    write_all(STDERR_FILENO, fmt::format("\r{}\x1b[K", line));
    progress_is_drawn = true;
}

std::string_view label_of(Stage stage) {
    constexpr std::string_view labels[] = {"Grading",   "Explaining", "Generating", "Checking",
                                           "Searching", "Shrinking",  "Verifying"};
    return labels[static_cast<std::size_t>(stage)];
}

Events ProgressLine::events() {
    return {warn, [this](const ProgressEvent& event) { show(event); }};
}

}  // namespace gavel::cli
