#pragma once

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {

// A folder where the problem is to add two numbers, and `gavel watch` running in it.
class Watching : public ::testing::Test {
protected:
    static constexpr std::string_view right = "echo $((a + b))";
    static constexpr std::string_view wrong = "echo $((a - b))";

    // A shell script needs no compiler. It finds the input in $a and $b.
    void save(std::string_view body, const std::string& name = "sol.sh") const {
        write_file(scratch / name, fmt::format("#!/bin/sh\nread a b\n{}\n", body));
    }

    void add_sample(const std::string& name = "1") const {
        scratch.write(name + ".in", "3 2\n");
        scratch.write(name + ".ans", "5\n");
    }

    // With its standard output in a file.
    void start(const Words& arguments) {
        Words argv{"sh", "-c", R"(exec "$@" >"$0")", output_ / "out"};
        add_command(argv, arguments);
        output_.write("out", "");
        read_ = 0;
        watch.emplace(argv, Launch{.folder = scratch.path()});
    }

    std::string printed() const { return output_.read("out"); }

    // Skips the runs that do not have these fields, and fails if none comes that has.
    nlohmann::json next_run(const nlohmann::json& fields = nlohmann::json::object()) {
        nlohmann::json run;
        const auto has_come = [&] {
            const std::string text = printed();
            for (std::size_t end = 0; (end = text.find('\n', read_)) != std::string::npos;) {
                run = nlohmann::json::parse(text.substr(read_, end - read_));
                read_ = end + 1;
                nlohmann::json with_fields = run;
                with_fields.merge_patch(fields);
                if (with_fields == run) return true;
            }
            return false;
        };
        if (!eventually(has_come))
            throw std::runtime_error("no run has " + fields.dump() + ":\n" + printed() + watch->err_so_far());
        return run;
    }

    static Words tests_of(const nlohmann::json& run) {
        Words names;
        for (const auto& test : run.at("grade").at("submissions").at(0).at("tests")) names.push_back(test.at("name"));
        return names;
    }

    // In a session of its own, on a pseudo-terminal.
    void start_on_terminal(const Words& arguments) {
        terminal = Fd(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK));
        char name[64];
        ASSERT_TRUE(terminal && ::unlockpt(terminal.get()) == 0 && ::ptsname_r(terminal.get(), name, sizeof name) == 0);
        resize(40, 120);
        transcript_.clear();
        Words argv{"sh", "-c", R"(exec setsid --ctty "$@" <>"$0" >&0 2>&0)", name};
        add_command(argv, arguments);
        watch.emplace(argv, Launch{.folder = scratch.path(), .environment = {"TERM=xterm", "NO_COLOR=1"}});
    }

    void resize(unsigned short rows, unsigned short columns) const {
        const winsize size{rows, columns};
        ::ioctl(terminal.get(), TIOCSWINSZ, &size);
    }

    void press(std::string_view keys) const { ASSERT_TRUE(write_all(terminal.get(), keys)); }
    void paste(const std::string& text) const { press("\x1b[200~" + text + "\x1b[201~"); }

    // All that the terminal was sent.
    const std::string& transcript() {
        char buffer[4096];
        for (ssize_t size = 0; (size = ::read(terminal.get(), buffer, sizeof buffer)) > 0;) {
            transcript_.append(buffer, static_cast<std::size_t>(size));
        }
        return transcript_;
    }

    // What was drawn last.
    std::string screen() {
        const std::size_t start = transcript().rfind("\x1b[H");
        if (start == std::string::npos) return "";
        return replace_all(replace_all(transcript_.substr(start + 3), "\x1b[2K", ""), "\r", "");
    }

    ::testing::AssertionResult shows(const std::string& text) {
        if (eventually([&] { return contains(screen(), text); })) return ::testing::AssertionSuccess();
        return ::testing::AssertionFailure() << printable(transcript_.substr(transcript_.rfind("\x1b[H") + 1));
    }

    Scratch scratch;
    Words environment;  // of gavel alone
    Fd terminal;
    std::optional<Process> watch;

private:
    void add_command(Words& argv, const Words& arguments) const {
        for (const Words& part : {Words{"env"}, environment, Words{gavel_executable(), "watch"}, arguments})
            argv.insert(argv.end(), part.begin(), part.end());
    }

    Scratch output_;
    std::size_t read_ = 0;
    std::string transcript_;
};

}  // namespace gavel::test
