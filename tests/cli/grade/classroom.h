#pragma once

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {

// A plain folder "sum" whose test N is "N 100", a folder "class", and stored results, all private to one test.
class Classroom : public ::testing::Test {
protected:
    static constexpr std::string_view right = "echo $((a + b))";

    void add_tests(int first, int last) const {
        for (int test = first; test <= last; ++test) {
            scratch.write(fmt::format("sum/{}.in", test), fmt::format("{} 100\n", test));
            scratch.write(fmt::format("sum/{}.out", test), fmt::format("{}\n", test + 100));
        }
    }

    // A shell script needs no compiler. It finds the input in $a and $b.
    void add_script(const std::string& name, std::string_view body) const {
        const Path path = scratch.write("class/" + name, fmt::format("#!/bin/sh\nread a b\n{}\n", body));
        fs::permissions(path, static_cast<fs::perms>(0755));
    }

    Launch launch(Words environment = {}) const {
        environment.push_back(shares_builds ? cache_with_shared_builds(scratch / "cache")
                                            : "XDG_CACHE_HOME=" + scratch / "cache");
        return {.folder = scratch.path(), .environment = environment};
    }

    Finished grade(Words arguments) const {
        arguments.insert(arguments.begin(), "grade");
        return run_gavel(arguments, launch());
    }

    // One field of every submission, or of every test of every submission.
    static Words each(const Finished& graded, const char* field, bool of_tests = false) {
        const nlohmann::json report = graded.json();
        Words values;
        const auto add = [&](const nlohmann::json& item) {
            values.push_back(item.at(field).is_string() ? item.at(field).get<std::string>() : item.at(field).dump());
        };
        for (const nlohmann::json& submission : report.at("submissions")) {
            if (!of_tests) add(submission);
            for (const nlohmann::json& test : of_tests ? submission.at("tests") : nlohmann::json::array()) add(test);
        }
        return values;
    }

    Scratch scratch;
    bool shares_builds = true;  // not for a test that counts, trims or clears them
};

}  // namespace gavel::test
