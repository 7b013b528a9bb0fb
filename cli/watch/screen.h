#pragma once

#include <termios.h>

#include <optional>
#include <string>
#include <string_view>

namespace gavel::cli {

// The whole terminal, for as long as this lives. What it showed before then comes back.
class Screen {
public:
    // Whether standard output is a terminal that is ours to take.
    static bool is_available();

    // Each change of the terminal's size is signalled on the eventfd.
    explicit Screen(int resize_event);
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;
    ~Screen();

    // Whether standard input gives each key as it is pressed.
    bool has_keyboard() const { return settings_before_.has_value(); }
    // The footer stays at the bottom, and the body is cut to fit above it. Both must be printable.
    void draw(std::string_view body, std::string_view footer);
    // Does what Ctrl-Z would, and returns when the shell lets us go on.
    void suspend();

private:
    void enter();
    void leave();

    std::optional<termios> settings_before_;
    std::string drawn_;
};

}  // namespace gavel::cli
