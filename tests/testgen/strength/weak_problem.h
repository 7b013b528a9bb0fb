#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {

// How many of the values are at least 10, and the greatest.
inline const std::string counting_in_c = R"(#include <stdio.h>
int main(void) {
    int n, count = 0, best = 0;
    scanf("%d", &n);
    while (n--) {
        int a;
        scanf("%d", &a);
        if (a >= 10) count++;
        if (a > best) best = a;
    }
    printf("%d %d\n", count, best);
}
)";

// A package for that problem whose tests reach every bound, but never have a 10. Each test has stored results of its
// own.
class WeakProblem : public ::testing::Test {
protected:
    WeakProblem() {
        scratch_.write("p/problem.yaml", "problem_format_version: 2025-09\nname: Count\nlimits: {time_limit: 10}\n");
        scratch_.write("p/input.spec", "n in 1..30; a[n] in 0..20\n");
        add_test("sample/1", {3, 15, 4});
        add_test("secret/least", {0});
        add_test("secret/most", std::vector(30, 20));
        add_test("secret/near", {9, 11});
    }

    void add_test(const std::string& name, const std::vector<int>& values) {
        Words words;
        for (const int value : values) words.push_back(std::to_string(value));
        scratch_.write("p/data/" + name + ".in", fmt::format("{}\n{}\n", values.size(), join(words, " ")));
        scratch_.write("p/data/" + name + ".ans",
                       fmt::format("{} {}\n", std::ranges::count_if(values, [](int value) { return value >= 10; }),
                                   std::ranges::max(values)));
    }

    void remove_test(const std::string& name) {
        for (const char* const extension : {".in", ".ans"}) fs::remove(scratch_ / ("p/data/" + name + extension));
    }

    void accept(const std::string& name, const std::string& source) {
        scratch_.write("p/submissions/accepted/" + name, source);
    }

    Launch launch() const {
        return {.folder = scratch_.path(), .environment = {cache_with_shared_builds(scratch_ / "cache")}};
    }
    Finished gavel(const Words& arguments) const { return run_gavel(arguments, launch()); }

    // Counts end the run, and not the clock.
    Finished strengthen(const Words& more, int mutants = 100, int cases = 40) const {
        Words arguments{"strengthen",          "p",          "--mutants", std::to_string(mutants), "--cases",
                        std::to_string(cases), "--duration", "1h"};
        arguments.insert(arguments.end(), more.begin(), more.end());
        return gavel(arguments);
    }

    std::map<std::string, std::string> package_files() const {
        std::map<std::string, std::string> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch_ / "p")) {
            if (entry.is_regular_file()) files[entry.path()] = Blob::open(entry.path()).text();
        }
        return files;
    }

    Scratch scratch_;
};

}  // namespace gavel::test
