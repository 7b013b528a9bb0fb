#include "cli/watch/screen.h"

#include <fmt/core.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <csignal>

#include "checker/support/file.h"
#include "cli/console.h"

namespace gavel::cli {
namespace {

// The other screen, no cursor, and marks around what is pasted.
constexpr std::string_view enter_screen = "\x1b[?1049h\x1b[?25l\x1b[?2004h";
constexpr std::string_view leave_screen = "\x1b[?2004l\x1b[?25h\x1b[?1049l";

std::atomic<int> resize_event_fd{-1};

void signal_resize(int /*signal*/) {
    const int saved = errno;
    ::eventfd_write(resize_event_fd, 1);
    errno = saved;
}

Words rows_of(std::string_view text, std::size_t columns) {
    Words rows;
    if (text.empty()) return rows;
    if (text.ends_with('\n')) text.remove_suffix(1);
    for (std::string_view line : split(text, '\n')) {
        do {
            line.remove_prefix(rows.emplace_back(first_columns(line, columns)).size());
        } while (!line.empty());
    }
    return rows;
}

}  // namespace

bool Screen::is_available() {
    const pid_t foreground = ::tcgetpgrp(STDOUT_FILENO);
    return is_capable_terminal(STDOUT_FILENO) && (foreground <= 0 || foreground == ::getpgrp());
}

Screen::Screen(int resize_event) {
    resize_event_fd = resize_event;
    std::signal(SIGWINCH, signal_resize);
    enter();
}

Screen::~Screen() {
    leave();
    std::signal(SIGWINCH, SIG_DFL);
}

void Screen::enter() {
    if (termios settings{}; ::tcgetattr(STDIN_FILENO, &settings) == 0) {
        settings_before_ = settings;
        settings.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
        settings.c_iflag &= ~static_cast<tcflag_t>(ICRNL);
        settings.c_cc[VMIN] = 1;
        settings.c_cc[VTIME] = 0;
        // Their signals would leave the terminal as we have set it.
        settings.c_cc[VSUSP] = settings.c_cc[VQUIT] = _POSIX_VDISABLE;
        ::tcsetattr(STDIN_FILENO, TCSANOW, &settings);
    }
    write_all(STDOUT_FILENO, enter_screen);
    drawn_.clear();
}

void Screen::leave() {
    write_all(STDOUT_FILENO, leave_screen);
    // The rest of a paste must not reach the shell.
    if (settings_before_) {
        ::tcflush(STDIN_FILENO, TCIFLUSH);
        ::tcsetattr(STDIN_FILENO, TCSANOW, &*settings_before_);
    }
}

void Screen::suspend() {
    leave();
    ::kill(0, SIGTSTP);
    enter();
}

void Screen::draw(std::string_view body, std::string_view footer) {
    winsize window{};
    if (::ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_row < 2 || window.ws_col < 2) window = {24, 80};
    const std::size_t height = window.ws_row;
    Words bottom = rows_of(footer, window.ws_col);
    if (bottom.size() >= height) bottom.erase(bottom.begin(), bottom.end() - static_cast<std::ptrdiff_t>(height - 1));
    const std::size_t room = height - bottom.size();
    Words rows = rows_of(body, window.ws_col);
    if (rows.size() > room) {
        const std::string gap =
            fmt::format("... {}, which are printed when you quit", plural(rows.size() - room + 1, "more line"));
        rows[room - 1] = styled(first_columns(gap, window.ws_col), Style::dim);
    }
    rows.resize(room);
    rows.insert(rows.end(), bottom.begin(), bottom.end());

    // One write that goes over the old rows, as clearing the screen first would flicker.
    std::string frame = "\x1b[H\x1b[2K" + join(rows, "\n\x1b[2K");
    std::string state = fmt::format("{} {}", window.ws_col, frame);
    if (state != drawn_) print(frame);
    drawn_ = std::move(state);
}

}  // namespace gavel::cli
