#include "cli/watch/view.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <nlohmann/json.hpp>

#include "cli/report/watch_report.h"
#include "cli/watch/screen.h"

namespace gavel::cli {
namespace {

class JsonView : public WatchView {
public:
    void finished(const WatchReport& report) override { print_json(watch_report_to_json(report, ++runs_)); }

private:
    std::uint64_t runs_ = 0;
};

class LogView : public WatchView {
public:
    void started() override {
        if (std::exchange(tests_shown_, false)) print("The stress test was cut short by a change.\n\n");
    }

    void tested(const WatchReport& report) override {
        print(format_watch_tests(report) + format_watch_outputs(report));
        tests_shown_ = true;
    }

    void finished(const WatchReport& report) override {
        if (!tests_shown_) tested(report);
        tests_shown_ = false;
        print(format_watch_ending(report) + '\n');
    }

private:
    bool tests_shown_ = false;
};

// The last result stays up until the next is known, so that nothing jumps while the compiler works.
class ScreenView : public WatchView {
public:
    explicit ScreenView(int wake_event) : screen_(std::in_place, wake_event) {}

    ~ScreenView() override {
        screen_.reset();
        write_all(STDOUT_FILENO, body_);
    }

    void started() override {
        status_ = styled("Running...", Style::caution);
        warnings_.clear();
        stressing_ = false;
    }

    void progressed(const ProgressEvent& event) override {
        if (event.stage == Stage::grading || (!stressing_ && event.stage != Stage::explaining)) return;
        const std::string total = event.total > 0 ? " of " + format_count(event.total) : "";
        status_ =
            styled(fmt::format("{}: {}{}", label_of(event.stage), format_count(event.done), total), Style::caution);
    }

    void warned(const std::string& message) override {
        if (std::ranges::find(warnings_, message) == warnings_.end()) warnings_.push_back(message);
    }

    void tested(const WatchReport& report) override {
        show(report, "");
        status_ = styled("Searching...", Style::caution);
        stressing_ = true;
    }

    void finished(const WatchReport& report) override {
        show(report, format_watch_ending(report));
        const std::optional<Verdict> verdict = report.verdict();
        status_ = fmt::format("{}Run {} is done. Waiting for a save.",
                              verdict && !report.error ? styled(*verdict) + "  " : "", ++runs_);
        // A notice outlasts the run that it set off.
        if (runs_ > notice_run_ + 1) notice_.clear();
    }

    void notice(const std::string& message) override {
        notice_ = printable_line(message) + '\n';
        notice_run_ = runs_;
    }

    void moved(bool has_other_problems) override { has_other_problems_ = has_other_problems; }

    void refresh() override {
        if (const std::string_view prompt = keyboard_.prompt(); !prompt.empty()) {
            return screen_->draw(styled("A new sample", Style::bold) + '\n' + keyboard_.entered(), prompt);
        }
        const std::string keys =
            fmt::format("p paste a sample   r run again   {}q quit", has_other_problems_ ? "n next problem   " : "");
        screen_->draw(body_,
                      notice_ + status_ + '\n' + styled(screen_->has_keyboard() ? keys : "Ctrl-C quits", Style::dim));
    }

    int keyboard_fd() const override { return screen_->has_keyboard() ? STDIN_FILENO : -1; }

    std::vector<KeyAction> read_keys() override {
        char buffer[65536];
        const ssize_t size = ::read(STDIN_FILENO, buffer, sizeof buffer);
        if (size > 0) return keyboard_.feed({buffer, static_cast<std::size_t>(size)});
        if (size < 0 && (errno == EINTR || errno == EAGAIN)) return {};
        return {{KeyAction::Kind::quit}};  // the terminal is gone
    }

    void suspend() override { screen_->suspend(); }

private:
    void show(const WatchReport& report, const std::string& ending) {
        body_ = format_watch_tests(report) + ending + format_watch_outputs(report);
        for (const std::string& message : warnings_) {
            body_ += fmt::format("{} {}\n", styled("Warning:", Style::caution), printable_line(trim(message)));
        }
    }

    std::optional<Screen> screen_;
    Keyboard keyboard_;
    std::string body_;
    std::string status_;
    std::string notice_;
    Words warnings_;
    std::uint64_t runs_ = 0;
    std::uint64_t notice_run_ = 0;
    bool stressing_ = false;
    bool has_other_problems_ = false;
};

}  // namespace

std::unique_ptr<WatchView> make_watch_view(bool json, int wake_event) {
    if (json) return std::make_unique<JsonView>();
    if (Screen::is_available()) return std::make_unique<ScreenView>(wake_event);
    return std::make_unique<LogView>();
}

}  // namespace gavel::cli
