#include "cli/report/evidence_text.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/grade/effects.h"
#include "checker/support/blob_text.h"
#include "cli/console.h"
#include "cli/report/wording.h"

namespace gavel::cli {
namespace {

constexpr std::size_t widest_data = 100;
constexpr std::size_t widest_prose = 300;

std::vector<std::string_view> lines_of(std::string_view text) {
    if (text.ends_with('\n')) text.remove_suffix(1);
    return split(text, '\n');
}

std::string shown_part(std::string_view text) {
    return replace_all(revealed(text), "\t", "    ");
}

std::string clipped(std::string_view line, std::size_t widest) {
    if (line.size() <= widest) return shown_part(line);
    return shown_part(first_bytes(line, widest)) + styled("...", Style::dim);
}

std::string labelled(std::string_view label, const Words& lines) {
    std::string text;
    for (const std::string& line : lines) {
        text += fmt::format("  {}{}\n", styled(fmt::format("{:<12}", text.empty() ? label : ""), Style::dim), line);
    }
    return text;
}

// The line, moved along if need be so that `column` shows, and a caret under that.
void add_marked_line(Words& shown, std::string_view line, std::size_t column) {
    const std::size_t start = character_start(line, column > widest_data * 2 / 3 ? column - widest_data / 3 : 0);
    const std::string before = (start > 0 ? "..." : "") + shown_part(line.substr(start, column - start));
    shown.push_back(before + clipped(line.substr(column), widest_data - (column - start)));
    shown.push_back(std::string(display_width(before), ' ') + styled("^", Style::bad));
}

std::string format_excerpt(std::string_view label, const Excerpt& excerpt) {
    constexpr std::size_t most_lines = 8;
    constexpr std::size_t lines_before_mark = 3;
    if (excerpt.text.empty()) return labelled(label, {styled("(nothing)", Style::dim)});
    const std::string_view text = excerpt.text;
    const std::vector<std::string_view> lines = lines_of(text);
    const std::string_view before = text.substr(0, excerpt.mark.value_or(0));
    const auto marked = static_cast<std::size_t>(std::ranges::count(before, '\n'));
    const std::size_t first = marked < most_lines ? 0 : marked - lines_before_mark;
    const std::size_t end = std::min(first + most_lines, lines.size());

    Words shown;
    if (first > 0 || excerpt.offset > 0) shown.push_back(styled("...", Style::dim));
    for (std::size_t at = first; at < end; ++at) {
        if (excerpt.mark && at == marked) {
            add_marked_line(shown, lines[at], before.size() - (before.rfind('\n') + 1));
        } else {
            shown.push_back(clipped(lines[at], widest_data));
        }
    }
    if (end < lines.size() || excerpt.offset + text.size() < excerpt.file_size.count) {
        shown.push_back(styled(fmt::format("... ({} in all)", format_size(excerpt.file_size)), Style::dim));
    } else if (excerpt.mark && marked == lines.size()) {
        shown.push_back(styled("^ ends here", Style::bad));
    }
    return labelled(label, shown);
}

struct Selection {
    std::size_t lines = 0;
    bool from_end = false;
    bool counts_rest = false;
};

std::string format_lines(std::string_view label, std::string_view text, const Selection& selection) {
    if (trim(text).empty()) return "";
    if (text.ends_with('\n')) text.remove_suffix(1);
    // There may be millions, so only those that are shown are split off.
    std::size_t left_out = 1 + static_cast<std::size_t>(std::ranges::count(text, '\n'));
    Words shown;
    for (; left_out > 0 && shown.size() < selection.lines; --left_out) {
        const std::string_view line =
            selection.from_end ? text.substr(text.rfind('\n') + 1) : text.substr(0, text.find('\n'));
        shown.push_back(clipped(line, widest_prose));
        const std::size_t taken = std::min(line.size() + 1, text.size());
        text = selection.from_end ? text.substr(0, text.size() - taken) : text.substr(taken);
    }
    if (left_out > 0) {
        const std::string noun = selection.from_end ? "earlier line" : "more line";
        const std::string rest = selection.counts_rest ? plural(left_out, noun) : noun + 's';
        shown.push_back(styled(fmt::format("... ({})", rest), Style::dim));
    }
    if (selection.from_end) std::ranges::reverse(shown);
    return labelled(label, shown);
}

}  // namespace

std::string format_head(std::string_view label, std::string_view text, std::size_t lines) {
    return format_lines(label, text, {.lines = lines});
}

std::string format_tail(std::string_view label, std::string_view text, std::size_t lines) {
    return format_lines(label, text, {.lines = lines, .from_end = true});
}

std::string format_head_of_whole(std::string_view label, const Blob& text, std::size_t lines) {
    return format_lines(label, BlobText(text).view(), {.lines = lines, .counts_rest = true});
}

std::string format_tail_of_whole(std::string_view label, std::string_view text, std::size_t lines) {
    return format_lines(label, text, {.lines = lines, .from_end = true, .counts_rest = true});
}

std::string format_explanation(const std::optional<Explanation>& explanation) {
    return explanation ? format_head("explained", explanation->sentence + '\n' + explanation->code, 5) : "";
}

std::string format_evidence(const TestResult& result) {
    std::string text = format_head("why", result.message, 10) + format_head("checker", result.team_message, 10);
    if (!result.evidence) return text;
    const Evidence& evidence = *result.evidence;
    if (!evidence.call.empty()) {
        // The message has the call and both values, unless it had to cut one.
        if (contains(result.message, "...")) {
            text += format_excerpt("input", evidence.input);
            if (!evidence.expected.text.empty()) text += format_excerpt("expected", evidence.expected);
            if (!evidence.received.text.empty()) text += format_excerpt("returned", evidence.received);
        }
        return text + format_tail("traceback", evidence.trace, 12) + format_tail("printed", evidence.errors, 10);
    }
    text += format_head("arguments", format_arguments(evidence), 10);
    const bool is_file = !wrong_file_of(result).empty();
    if (!evidence.input.text.empty() || (evidence.arguments.empty() && !is_file))
        text += format_excerpt(evidence.interactive ? "judge input" : "input", evidence.input);
    if (!evidence.expected.text.empty() || evidence.expected.mark)
        text += format_excerpt("expected", evidence.expected);
    if (evidence.sent_nothing()) text += format_head("received", nothing_flushed, 1);
    if (!evidence.interactive && evidence.transcript.empty() && !lacks_file(result))
        text += format_excerpt(is_file ? "left" : "received", evidence.received);
    return text + format_tail("transcript", evidence.transcript, 20) + format_tail("stderr", evidence.errors, 10);
}

}  // namespace gavel::cli
