#include <csignal>

#include "testgen/strength/suspect.h"
#include "tests/testgen/strength/weak_problem.h"

namespace gavel::test {
namespace {

using nlohmann::json;

struct Planted {
    std::string language;
    std::string file;
    std::string source;
    int line;  // of "a >= 10"; the next has a comparison that may as well be >=
};

std::ostream& operator<<(std::ostream& stream, const Planted& planted) {
    return stream << planted.file;
}

class PlantedGap : public WeakProblem, public ::testing::WithParamInterface<Planted> {};

TEST_P(PlantedGap, IsFoundShrunkAndClosed) {
    const Planted& planted = GetParam();
    accept(planted.file, planted.source);
    const std::string wrong = scratch_.write("wrong/" + planted.file, replace_all(planted.source, ">= 10", "> 10"));
    ASSERT_EQ(gavel({"grade", "p", wrong}).status, 0);
    const auto before = package_files();

    // Each start of the JVM is costly, so there C gives the answers.
    const bool is_brief = planted.language == "java";
    Words flags{"--add", "--json", "--jobs", "1"};
    if (is_brief) flags.insert(flags.end(), {"--ref", scratch_.write("count.c", counting_in_c)});
    const Finished run = strengthen(flags, 100, is_brief ? 16 : 30);
    ASSERT_EQ(run.status, is_brief ? 3 : 0) << run;
    const json report = run.json();
    EXPECT_EQ(report["result"], is_brief ? "incomplete" : "passed") << report["unchecked"];
    const json& gaps = report["gaps"];
    const auto gap = std::ranges::find_if(gaps, [](const json& each) { return each["change"] == ">= to >"; });
    ASSERT_NE(gap, gaps.end()) << run;
    EXPECT_EQ(gap->at("program"), "submissions/accepted/" + planted.file);
    EXPECT_EQ(gap->at("line"), planted.line);
    EXPECT_EQ(gap->at("verdict"), "WA");
    EXPECT_EQ(gap->at("input"), "1\n10\n");
    EXPECT_EQ(gap->at("expected"), "1 10\n");
    EXPECT_EQ(gap->at("output"), "0 10\n");
    EXPECT_EQ(scratch_.read(gap->at("saved").get<std::string>()), "1\n10\n");
    EXPECT_THAT(scratch_.read(Path(gap->at("added").get<std::string>()).replace_extension(".yaml")),
                HasSubstr("catches " + planted.file));

    // The equivalent mutant survives, and is never reported.
    for (const json& each : gaps) EXPECT_EQ(each["line"], planted.line) << each;
    const json& mutants = report["mutants"];
    EXPECT_GE(mutants["undecided"], 1);
    EXPECT_GE(mutants["caught"], 5);
    EXPECT_EQ(mutants["tried"], mutants["caught"].get<int>() + mutants["gaps"].get<int>() +
                                    mutants["undecided"].get<int>() + mutants["not_built"].get<int>());

    EXPECT_EQ(report["added"].size(), 1U);
    EXPECT_THAT(package_files(), ::testing::IsSupersetOf(before));
    EXPECT_EQ(gavel({"grade", "p", wrong, "--json"}).json()["submissions"][0]["verdict"], "WA");
}

INSTANTIATE_TEST_SUITE_P(Languages, PlantedGap,
                         ::testing::Values(Planted{"c", "count.c", counting_in_c, 8},
                                           Planted{"cpp", "count.cpp", R"(#include <cstdio>
template <typename Value> struct Tally {
    Value count = 0, best = 0;
    void add(Value a) {
        if (a >= 10) count++;
        if (a > best) best = a;
    }
};
int main() {
    Tally<int> tally;
    int n, a;
    auto read = [](int& value) { return std::scanf("%d", &value); };
    for (read(n); n--; tally.add(a)) read(a);
    std::printf("%d %d\n", tally.count, tally.best);
}
)",
                                                   5},
                                           Planted{"python", "count.py", R"(input()
count = best = 0
for a in map(int, input().split()):
    if a >= 10: count += 1
    if a > best: best = a
print(count, best)
)",
                                                   4},
                                           Planted{"java", "Count.java", R"(public class Count {
    static int count, best;
    public static void main(String[] arguments) throws Exception {
        var in = new java.io.StreamTokenizer(System.in);
        in.nextToken();
        while (in.nextToken() != in.TT_EOF) {
            int a = (int) in.nval;
            if (a >= 10) count++;
            if (a > best) best = a;
        }
        System.out.println(String.valueOf(count).concat(" ").concat(String.valueOf(best)));
    }
}
)",
                                                   8}),
                         [](const auto& info) { return info.param.language; });

TEST_F(WeakProblem, ShowsTheDiffAndLeavesThePackageAloneWithoutAdd) {
    accept("count.c", counting_in_c + "// <script>alert(1)</script> {{style}}\n");
    const auto before = package_files();
    const Finished run = strengthen({"--html", "page.html"});
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_THAT(run.out, HasSubstr("Gap  submissions/accepted/count.c:8  >= to >  WA\n"
                                   "  - if (a >= 10) count++;\n  + if (a > 10) count++;\n"));
    EXPECT_THAT(run.out, HasSubstr("--add"));
    EXPECT_EQ(package_files(), before);
    const std::string page = scratch_.read("page.html");
    EXPECT_THAT(page, HasSubstr(R"(<span id="source-1-line-8" class="gap">)"));
    EXPECT_THAT(page, HasSubstr(R"(<span id="source-1-line-9" class="undecided">)"));
    EXPECT_THAT(page, HasSubstr("<td>n = 30</td>"));
    EXPECT_THAT(page, HasSubstr("&lt;script&gt;alert(1)&lt;/script&gt; {{style}}"));
    EXPECT_THAT(page, Not(HasSubstr("<script>")));
    EXPECT_EQ(strengthen({"--html", "p/submissions/accepted/count.c"}).status, 2);

    // One case is too few to find it again, so it comes from the first run.
    const json again = strengthen({"--json"}, 100, 1).json();
    EXPECT_EQ(again["gaps"][0]["input"], "1\n10\n");
    EXPECT_EQ(again["seed"], 1000001);
}

TEST_F(WeakProblem, AThresholdInAWideRangeIsTried) {
    scratch_.write("p/input.spec", "n in 1..30; a[n] in 0..1e9\n");
    accept("count.c", replace_all(counting_in_c, "a >= 10", "a >= 10 && a <= 73519"));
    const json gaps = strengthen({"--json", "--jobs", "1"}, 100, 60).json()["gaps"];
    const auto gap = std::ranges::find_if(gaps, [](const json& each) { return each["change"] == "<= to <"; });
    ASSERT_NE(gap, gaps.end());
    EXPECT_EQ(gap->at("input"), "1\n73519\n");
}

TEST_F(WeakProblem, ARoundingErrorIsFoundWhereTheAnswerChanges) {
    scratch_.write("roots/1.in", "10\n");
    scratch_.write("roots/1.ans", "3\n");
    const std::string rounded = R"(#include <math.h>
#include <stdio.h>
int main(void) { long long n; scanf("%lld", &n); long long r = sqrt(n); /* exact */ printf("%lld\n", r); })";
    scratch_.write("rounded.c", rounded);
    scratch_.write("exact.c", replace_all(rounded, "/* exact */", "while (r * r > n) r--;"));
    const Finished run = gavel({"strengthen", "roots", "rounded.c", "--ref", "exact.c", "--spec", "n in 1e17..9e17",
                                "--mutants", "0", "--cases", "100", "--duration", "10m", "--json"});
    EXPECT_EQ(run.json()["submissions"]["gaps"], 1) << run;
}

TEST_F(WeakProblem, TwoWrongProgramsOfAClassAreRegradedToWrongAnswer) {
    accept("count.c", counting_in_c);
    scratch_.write("class/right.c", counting_in_c);
    scratch_.write("class/strict.c", replace_all(counting_in_c, ">= 10", "> 10"));
    scratch_.write("class/unlucky.c", replace_all(counting_in_c, "count++", "count += a != 13"));
    scratch_.write("class/broken.c", "int main( {");
    const auto verdicts = [&] {
        Words all;
        const json graded = gavel({"grade", "p", "class", "--json"}).json();
        for (const json& each : graded["submissions"]) all.push_back(each["verdict"]);
        return join(all, " ");
    };
    ASSERT_EQ(verdicts(), "CE AC AC AC");
    const Finished run = strengthen({"class", "--add", "--json"}, 0, 100);
    ASSERT_EQ(run.status, 0) << run;
    const json report = run.json();
    ASSERT_EQ(report["gaps"].size(), 2U) << run;
    EXPECT_EQ(report["gaps"][0]["program"], "class/strict.c");
    EXPECT_EQ(report["gaps"][0]["line"], nullptr);
    EXPECT_EQ(report["gaps"][1]["input"], "1\n13\n");
    EXPECT_EQ(report["undecided_submissions"], json({"class/right.c"}));
    EXPECT_EQ(report["submissions"]["not_built"], 1);
    EXPECT_EQ(verdicts(), "CE AC WA WA");
}

TEST_F(WeakProblem, ThePackagesOwnWrongSubmissionIsASuspect) {
    accept("count.c", counting_in_c);
    scratch_.write("p/submissions/wrong_answer/strict.c", replace_all(counting_in_c, ">= 10", "> 10"));
    const Finished run = strengthen({"--json"}, 0);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_EQ(run.json()["gaps"][0]["program"], "submissions/wrong_answer/strict.c");
}

TEST_F(WeakProblem, ABrokenGeneratorOrCheckerIsAnErrorAndNoPass) {
    accept("count.c", counting_in_c);
    scratch_.write("broken.c", "int main(void) { return 9; }");
    const Finished generating = strengthen({"--gen", "broken.c", "--json"}, 0, 100);
    EXPECT_EQ(generating.status, 3) << generating;
    EXPECT_EQ(generating.json()["result"], "error");
    EXPECT_EQ(strengthen({"--checker", "broken.c"}, 0).status, 3);
    EXPECT_EQ(strengthen({"--checker", "broken.c"}, 5).status, 3);
}

TEST_F(WeakProblem, WithNoValidatorSurvivorsAreOnlyCounted) {
    fs::remove(scratch_ / "p/input.spec");
    accept("count.c", counting_in_c);
    const auto before = package_files();
    const Finished run = strengthen({"--add", "--json"});
    EXPECT_EQ(run.status, 3) << run;
    const json report = run.json();
    EXPECT_EQ(report["result"], "incomplete");
    EXPECT_THAT(report["no_inputs"].get<std::string>(), HasSubstr("no validator"));
    EXPECT_EQ(report["gaps"], json::array());
    EXPECT_GE(report["mutants"]["undecided"], 2);
    EXPECT_EQ(package_files(), before);
}

TEST_F(WeakProblem, AValidatorIsEnoughToMakeInputsLikeTheTests) {
    fs::remove(scratch_ / "p/input.spec");
    scratch_.write("p/input_validators/valid.c", R"(#include <stdio.h>
int main(void) {
    int n, a;
    if (scanf("%d", &n) != 1 || n < 1 || n > 30) return 43;
    while (n--) if (scanf("%d", &a) != 1 || a < 0 || a > 20) return 43;
    return scanf("%d", &a) == EOF ? 42 : 43;
})");
    accept("count.c", counting_in_c);
    const Finished run = strengthen({"--json"}, 100, 100);
    EXPECT_EQ(run.status, 1) << run;
    EXPECT_EQ(run.json()["gaps"][0]["input"], "1\n10\n");
}

TEST_F(WeakProblem, APlainFolderTakesNewTestsToo) {
    scratch_.write("plain/1.in", "2\n9 11\n");
    scratch_.write("plain/1.out", "1 11\n");
    scratch_.write("model.c", counting_in_c);
    scratch_.write("strict.c", replace_all(counting_in_c, ">= 10", "> 10"));
    EXPECT_THAT(gavel({"strengthen", "plain"}).err, HasSubstr("--ref"));
    const Finished run = gavel({"strengthen", "plain", "strict.c", "--ref", "model.c", "--spec",
                                "n in 1..5; a[n] in 0..20", "--mutants", "0", "--cases", "100", "--add"});
    ASSERT_EQ(run.status, 0) << run;
    const Finished graded = gavel({"grade", "plain", "strict.c"});
    EXPECT_EQ(graded.status, 1) << graded;
    EXPECT_EQ(graded.err, "");
}

TEST(ChangedLines, AreAllFound) {
    const auto shown = [](const std::vector<strength::Edit>& edits) {
        Words lines;
        for (const auto& [number, before, after] : strength::changed_lines("long a;\nf(a,\n  1);\nlong b;\n", edits))
            lines.push_back(fmt::format("{}: {} => {}", number, before, after));
        return lines;
    };
    EXPECT_EQ(shown({{0, 4, "int"}, {19, 23, "int"}}), (Words{"1: long a; => int a;", "4: long b; => int b;"}));
    EXPECT_EQ(shown({{8, 17, ""}}), (Words{"2: f(a, => ", "3: 1); => ;"}));
}

TEST_F(WeakProblem, CtrlCKeepsWhatWasFound) {
    accept("count.c", counting_in_c);
    const auto before = package_files();
    Process running(gavel_argv({"strengthen", "p", "--add", "--json", "--duration", "5m", "--save", "found"}),
                    launch());
    ASSERT_TRUE(eventually([&] { return fs::exists(scratch_ / "found"); }));
    running.signal(SIGINT);
    const Finished run = running.wait();
    EXPECT_EQ(run.status, 130) << run;
    EXPECT_EQ(run.json()["gaps"][0]["line"], 8);
    EXPECT_EQ(package_files(), before);
}

}  // namespace
}  // namespace gavel::test
