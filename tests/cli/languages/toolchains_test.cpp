// Each language that has programs in programs/ gives each verdict, through the real binary and as an ordinary user.
#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tests/server/served.h"

namespace gavel::test {
namespace {

struct Sample {
    std::string name;
    std::string tool;
    std::string extension;
    int judge0_id = 0;
    std::string raised;   // how the message of its crash begins
    std::string refused;  // how the summary of its compile error begins
    long depth = 1'000'000;
};

std::ostream& operator<<(std::ostream& stream, const Sample& sample) {
    return stream << sample.name;
}

const Sample samples[] = {
    {"csharp", "mcs", ".cs", 51, "raised InvalidOperationException: oops;", "The name `oops'"},
    {"haskell", "ghc", ".hs", 61, "exited", "Variable not in scope: oops"},
    {"kotlin", "kotlinc", ".kt", 78, "raised IllegalStateException: oops;", "unresolved reference"},
    {"lua", "lua5.4", ".lua", 64, "exited", "syntax error near 'oops'", 190'000},
    {"ocaml", "ocamlopt", ".ml", 65, "raised Failure: oops;", "Unbound value"},
    {"pascal", "fpc", ".pas", 67, "raised Exception: oops;", "Identifier not found"},
    {"php", "php", ".php", 68, "raised RuntimeException: oops;", "Cannot redeclare"},
    {"r", "Rscript", ".R", 80, "exited", "unexpected symbol", 5'500},
    {"ruby", "ruby", ".rb", 72, "raised ArgumentError: oops;", "syntax error"},
    {"typescript", "tsc", ".ts", 74, "raised RangeError: oops;", "Cannot find name 'oops'"}};

class Toolchains : public Served, public ::testing::WithParamInterface<Sample> {
protected:
    void SetUp() override {
        if (run({"sh", "-c", "command -v " + GetParam().tool}).status != 0) GTEST_SKIP() << "needs " << GetParam().tool;
        scratch.write("tests/1.in", input());
        scratch.write("tests/1.ans", answer());
    }

    static std::string input() { return fmt::format("{}\nżółw\n", GetParam().depth); }
    static std::string answer() { return fmt::format("{}\nżółw é\n", GetParam().depth * (GetParam().depth + 1) / 2); }
    static Path programs() { return source_folder() / "tests/cli/languages/programs" / GetParam().name; }
    static std::string source_of(const std::string& name) {
        return read_file(programs() / (name + GetParam().extension), mebibytes(1));
    }

    // As an editor on Windows saves it.
    std::string saved(const std::string& name, const std::string& text) const {
        return scratch.write(name, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
    }

    nlohmann::json grade(const std::string& path, const Words& flags = {"--time-limit", "20"}) const {
        Words words{"grade", scratch / "tests", path, "--json"};
        words.insert(words.end(), flags.begin(), flags.end());
        // With a new cache each time, the compiler too runs at each level of isolation.
        const Scratch cache;
        fs::permissions(cache.path(), fs::perms::all);
        const Finished finished =
            run_gavel(words, {.environment = {"XDG_CACHE_HOME=" + cache / ""}, .ordinary_user = true});
        EXPECT_EQ(finished.json()["submissions"].size(), 1) << finished;
        nlohmann::json result = finished.json()["submissions"][0];
        EXPECT_EQ(result["language"], GetParam().name) << finished;
        result["mistakes"] = finished.json()["mistakes"];
        return result;
    }

    nlohmann::json grade_folder(const std::string& name) const {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(programs() / name)) {
            if (entry.is_regular_file())
                saved("my work" / entry.path().lexically_relative(programs() / name),
                      read_file(entry.path(), mebibytes(1)));
        }
        return grade(scratch / "my work");
    }

    nlohmann::json grade_sample(const std::string& name, const Words& flags = {"--time-limit", "20"}) const {
        return grade(saved("1st Try-" + name + GetParam().extension, source_of(name)), flags);
    }
};

TEST_P(Toolchains, AcceptRightPrograms) {
    for (const std::string level : {"full", "restricted", "none"}) {
        if (level != "none" && !host_offers(level, true)) continue;
        nlohmann::json result = grade_sample("right", {"--time-limit", "20", "--isolation", level});
        EXPECT_EQ(result["verdict"], "AC") << result;
    }
    nlohmann::json deep = grade_sample("deep");
    EXPECT_EQ(deep["verdict"], "AC") << deep;

    nlohmann::json folder = grade_folder("folder");
    EXPECT_EQ(folder["verdict"], "AC") << folder;
}

TEST_P(Toolchains, AcceptProjectsAndGarbage) {
    if (fs::exists(programs() / "project")) {
        nlohmann::json project = grade_folder("project");
        EXPECT_EQ(project["verdict"], "AC") << project;
    }
    if (fs::exists(programs() / ("garbage" + GetParam().extension))) {
        nlohmann::json garbage = grade_sample("garbage", {"--time-limit", "20", "--memory-limit", "64"});
        EXPECT_EQ(garbage["verdict"], "AC") << garbage;
    }
    if (GetParam().name != "csharp") return;
    // .NET refuses each of these too.
    saved("old/Old.csproj", "<Project />");
    saved("old/Program.cs", "class Program { static void Main() { Console.WriteLine(); } }");
    EXPECT_EQ(grade(scratch / "old")["verdict"], "CE");
    for (const std::string wrong : {"if (true) !;", "} static void Other() {", "int F() => oops;"}) {
        nlohmann::json result = grade(saved("wrong.cs", "Console.WriteLine();\n\n" + wrong + "\n"));
        EXPECT_EQ(result["verdict"], "CE") << result;
        const std::string log = result["compile_log"];
        EXPECT_THAT(log, ::testing::StartsWith("This host's compiler, Mono's, knows only C# 7"));
        EXPECT_TRUE(wrong.starts_with('}') || contains(log, "wrong.cs(3,")) << log;
    }
}

TEST_P(Toolchains, TellFailuresApart) {
    nlohmann::json broken = grade_sample("broken");
    EXPECT_EQ(broken["verdict"], "CE") << broken;
    EXPECT_THAT(broken["compile_log"].dump(), HasSubstr("oops"));
    EXPECT_THAT(broken["compile_log"].get<std::string>(), Not(::testing::StartsWith("ran")));
    EXPECT_THAT(lower_case(broken["mistakes"].dump()),
                HasSubstr(lower_case("Does not compile: " + GetParam().refused)));

    nlohmann::json crash = grade_sample("crash");
    ASSERT_EQ(crash["verdict"], "RTE") << crash;
    EXPECT_THAT(crash["failure"]["message"].get<std::string>(), ::testing::StartsWith(GetParam().raised));
    EXPECT_THAT(crash["failure"]["message"].dump(), Not(HasSubstr("refused")));
    EXPECT_THAT(crash["failure"]["stderr"].dump(), HasSubstr("oops"));
    EXPECT_EQ(crash["failure"]["output"], "");
    if (GetParam().name != "r") {  // which names no line
        EXPECT_THAT(crash["mistakes"].dump(), ::testing::ContainsRegex("at `[^`]*oops"));
    }

    nlohmann::json hungry = grade_sample("hungry", {"--time-limit", "20", "--memory-limit", "128"});
    EXPECT_EQ(hungry["verdict"], "MLE") << hungry;
    nlohmann::json slow = grade_sample("slow", {"--time-limit", "0.3"});
    EXPECT_EQ(slow["verdict"], "TLE") << slow;
}

TEST_P(Toolchains, AnswerToJudge0AndSandboxFusion) {
    serve();
    const HttpAnswer judged = post("/submissions?wait=true", {{"language_id", GetParam().judge0_id},
                                                              {"source_code", source_of("right")},
                                                              {"stdin", input()},
                                                              {"memory_limit", 256'000},
                                                              {"expected_output", answer()}});
    EXPECT_EQ(judged.json()["status"]["description"], "Accepted") << judged;
    // SandboxFusion writes R with a capital, and PHP's tag may be left out.
    const HttpAnswer ran = post("/run_code", {{"language", GetParam().name == "r" ? "R" : GetParam().name},
                                              {"code", replace_all(source_of("right"), "<?php", "")},
                                              {"compile_timeout", 30},
                                              {"stdin", input()}});
    EXPECT_EQ(ran.json()["run_result"]["stdout"], answer()) << ran;
}

INSTANTIATE_TEST_SUITE_P(Each, Toolchains, ::testing::ValuesIn(samples),
                         [](const auto& each) { return each.param.name; });

}  // namespace
}  // namespace gavel::test
