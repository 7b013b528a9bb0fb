#include <algorithm>
#include <nlohmann/json.hpp>

#include <algorithm>
#include "checker/support/installation.h"

#include "cli/command_table.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

TEST(CommandLine, EveryCommandHasHelpWithExamplesThatParse) {
    EXPECT_EQ(cli::command_table().size(), 18U);
    const std::string overview = run_gavel({"--help"}).out;
    for (const cli::Command& command : cli::command_table()) {
        const Finished help = run_gavel({command.name, "--help"});
        EXPECT_EQ(help.status, 0);
        EXPECT_THAT(overview, HasSubstr("\n  " + command.name + "  "));
        ASSERT_FALSE(command.examples.empty()) << command.name;
        for (const std::string& example : command.examples) {
            EXPECT_THAT(help.out, HasSubstr(example));
            const std::string start = "gavel " + command.name;
            const std::string rest = example.substr(example.find(start) + start.size());
            const Words words =
                split_words(rest.substr(0, std::min({rest.find(" <"), rest.find(" >"), rest.find(" |")})));
            EXPECT_EQ(error_of([&] { cli::parse_arguments(command, words); }), "") << example;
        }
    }
}

TEST(CommandLine, AMistakeGetsOneMessageAndASuggestion) {
    const std::pair<const char*, const char*> mistakes[] = {
        {"grdae", "did you mean grade?"},
        {"grade puzzle a.cpp --time-limt 1", "did you mean --time-limit?"},
        {"grade puzle a.cpp", "did you mean puzzle?"},
        {"run a.cpp --isolation ful", "did you mean full?"},
        {"run a.cpp --memory-limit '32 megs'", "--memory-limit: \"32 megs\" is not a size"},
        {"run a.cpp --time-limit -1", "--time-limit"},
        {"run a.cpp --time-limit", "--time-limit"},
        {"grade puzzle a.cpp -j0", "--jobs"},
        {"run no-such-file.cpp --isolation none", "no-such-file.cpp: cannot read"},
        {"grade puzzle", "usage: gavel grade PROBLEM SUBMISSION..."}};
    for (const auto& [line, hint] : mistakes) {
        const Finished finished = run_gavel(split_words(line));
        EXPECT_EQ(finished.status, 2) << line;
        EXPECT_THAT(finished.err, HasSubstr(hint));
        EXPECT_EQ(std::ranges::count(finished.err, '\n'), 1) << finished;
    }
}

TEST(CommandLine, AnErrorIsAlsoAJsonDocument) {
    const auto document = run_gavel({"grade", "no\xff\x1b", "a.cpp", "--json"}).json();
    EXPECT_EQ(document["schema"], 1);
    EXPECT_TRUE(document["error"].is_string());
}

// The prefix is moved after installing, so nothing can lean on a path that was built in.
TEST(Install, AReadOnlyCopyWorksFromAnyFolderForAnOrdinaryUser) {
    const Scratch scratch;
    ASSERT_EQ(run({"cmake", "--install", build_folder(), "--prefix", scratch / "first"}).status, 0);
    fs::rename(scratch / "first", scratch / "prefix");
    for (const auto& entry : fs::recursive_directory_iterator(scratch / "prefix"))
        EXPECT_FALSE(entry.is_symlink()) << entry;
    ASSERT_EQ(run({"chmod", "-R", "a-w", scratch / "prefix"}).status, 0);
    make_folder(scratch / "home");
    fs::permissions(scratch / "home", fs::perms::all);
    const Launch user{.folder = scratch / "home",
                      .environment = {"HOME=" + scratch / "home", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME="},
                      .ordinary_user = true};
    const std::string gavel = scratch / "prefix/bin/gavel";
    const std::string solution = scratch / "prefix/share/gavel/problems/puzzle/submissions/accepted/fast.cpp";

    EXPECT_EQ(run({gavel, "--version"}, user).out, "gavel " + std::string(version()) + '\n');
    for (const Words& command : {Words{gavel, "gen", "puzzle", "--check"},
                                 {gavel, "gen", "puzzle", "--count", "9", "--out", "tests"},
                                 {gavel, "grade", "tests", solution},
                                 {gavel, "grade", "puzzle", solution},
                                 {gavel, "stress", "puzzle", solution, "--cases", "50"}}) {
        const Finished finished = run(command, user);
        EXPECT_EQ(finished.status, 0) << join(command, " ") << '\n' << finished;
    }
    EXPECT_THAT(run({gavel, "gen", "puzzle"}, user).err, HasSubstr("is read-only; give --out DIR"));

    EXPECT_THAT(scratch.read("prefix/share/gavel/gavel.schema.json"), HasSubstr("known_to_pass"));
    EXPECT_THAT(scratch.read("prefix/share/man/man1/gavel.1"), HasSubstr("\\-\\-exhaustive"));
    EXPECT_THAT(scratch.read("prefix/share/zsh/site-functions/_gavel"), HasSubstr("--exhaustive"));
    const auto completed = [&](const std::string& line) {
        const std::string script =
            R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _gavel; echo "${COMPREPLY[*]}")";
        Words argv{"bash", "-c", script, scratch / "prefix/share/bash-completion/completions/gavel"};
        for (const std::string& word : split_words(line)) argv.push_back(word);
        return run(argv, user).out;
    };
    EXPECT_EQ(completed("gavel gr"), "grade\n");
    EXPECT_EQ(completed("gavel grade sw"), "swapgame\n");
    EXPECT_EQ(completed("gavel stress puzzle --exh"), "--exhaustive\n");
    EXPECT_EQ(completed("gavel run --isolation r"), "restricted\n");
    run({"chmod", "-R", "u+w", scratch / "prefix"});
}

}  // namespace
}  // namespace gavel::test
