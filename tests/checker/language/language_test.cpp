#include <nlohmann/json.hpp>

#include "checker/language/java.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

bool is_installed(const std::string& tool) {
    return run({"sh", "-c", "command -v \"$0\"", tool}).status == 0;
}

class Building : public ::testing::Test {
protected:
    nlohmann::json result_of(const std::string& name, const std::string& source, const std::string& flags = "") {
        scratch.write(name, source);
        Words words = split_words("run --json " + flags);
        words.insert(words.end(), {"--", name});
        last = run_gavel(words, {.input = "20 22\n", .folder = scratch.path(), .environment = environment});
        return last.json();
    }

    void configure(const std::string& yaml) {
        scratch.write("config/gavel/languages.yaml", yaml);
        environment.push_back("XDG_CONFIG_HOME=" + scratch / "config");
    }

    Scratch scratch;
    Words environment;
    Finished last;
};

struct Sample {
    std::string language;
    std::string tool;
    std::string file;
    std::string source;
};

class EachLanguage : public Building, public ::testing::WithParamInterface<Sample> {};

TEST_P(EachLanguage, RunsAndReportsASyntaxErrorAsCe) {
    const Sample& sample = GetParam();
    if (!is_installed(sample.tool)) GTEST_SKIP() << sample.tool << " is not installed";
    const auto result = result_of(sample.file, sample.source, "--language " + sample.language);
    EXPECT_EQ(result.value("stdout", ""), "42\n") << last;
    EXPECT_EQ(result["language"], sample.language);
    if (sample.language == "kotlin") return;  // its compiler takes seconds to start
    EXPECT_EQ(result_of(sample.file, "this is ) no program", "--language " + sample.language)["verdict"], "CE") << last;
    EXPECT_EQ(last.status, 1);
}

const Sample samples[] = {
    {"c", "gcc", "-sum.c",
     "#include <stdio.h>\nint main() { int a, b; scanf(\"%d%d\", &a, &b);\n#ifdef ONLINE_JUDGE\nprintf(\"%d\\n\", a + "
     "b);\n#endif\n}"},
    {"cpp", "g++", "1525. 퍼즐 (1).cpp",
     "\xEF\xBB\xBF#include <bits/stdc++.h>\r\n#include <bits/stdc++.h>\r\nint main() { int a, b; std::cin >> a >> b; "
     "std::cout << a + b << '\\n'; }"},
    {"python3", "python3", "sum.txt", "print(sum(map(int, input().split())))"},
    {"pypy3", "pypy3", "sum.py", "print(sum(map(int, input().split())))"},
    {"java", "javac", "1525.java",
     "package a.b;\npublic class Sum { public static void main(String[] x) { var in = new "
     "java.util.Scanner(System.in); System.out.println(in.nextInt() + in.nextInt()); } }"},
    {"rust", "rustc", "1 a.rs",
     "fn main() { let mut s = String::new(); std::io::stdin().read_line(&mut s).unwrap(); println!(\"{}\", "
     "s.split_whitespace().map(|w| w.parse::<i32>().unwrap()).sum::<i32>()); }"},
    {"go", "go", "sum_test.go",
     "package main\nimport \"fmt\"\nfunc main() { var a, b int; fmt.Scan(&a, &b); fmt.Println(a + b) }"},
    {"kotlin", "kotlinc", "1-a.kt", "fun main() { println(readLine()!!.split(\" \").map { it.toInt() }.sum()) }"},
    {"javascript", "node", "sum.js",
     "const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').split(' '); console.log(+a + +b);"},
};

INSTANTIATE_TEST_SUITE_P(, EachLanguage, ::testing::ValuesIn(samples),
                         [](const auto& info) { return info.param.language; });

TEST_F(Building, APythonFileMayBeNamedAfterAModuleThatItImports) {
    if (!is_installed("python3")) GTEST_SKIP() << "python3 is not installed";
    EXPECT_EQ(result_of("heapq.py", "import heapq\nprint(heapq.nlargest(1, [42])[0])")["stdout"], "42\n") << last;
}

TEST_F(Building, JavaFitsItsHeapAndStackToTheLimit) {
    if (!is_installed("javac")) GTEST_SKIP() << "javac is not installed";
    const auto program_that = [](const std::string& does) {
        return "public class Main { static int f(int n) { return n == 0 ? 0 : f(n - 1) + 1; }\n"
               "public static void main(String[] x) { " +
               does + " } }";
    };
    const std::string flags = "--time-limit 10 --memory-limit 256";
    EXPECT_EQ(result_of("a.java", program_that("System.out.println(f(1000000));"), flags)["verdict"], "AC") << last;
    EXPECT_EQ(result_of("a.java", program_that("System.out.println(new int[49000000].length);"), flags)["verdict"],
              "AC")
        << last;
    EXPECT_EQ(result_of("a.java", program_that("System.out.println(new int[100 << 20].length);"), flags)["verdict"],
              "MLE")
        << last;
    EXPECT_EQ(result_of("a.java", program_that("System.exit(3);"), flags)["verdict"], "RTE") << last;
}

TEST_F(Building, JavaStartsWithASmallHeapOnAnyHost) {
    if (!is_installed("javac")) GTEST_SKIP() << "javac is not installed";
    const std::string source = R"(class A { public static void main(String[] x) { Runtime r = Runtime.getRuntime();
        System.out.println((r.totalMemory() < 32 << 20) + " " + r.availableProcessors()); } })";
    EXPECT_EQ(result_of("a.java", source, "--time-limit 10 --memory-limit 256")["stdout"], "true 2\n") << last;
}

TEST_F(Building, PythonThatIsNotUtf8IsCeUnlessItNamesItsEncoding) {
    for (const std::string language : {"python3", "pypy3"}) {
        if (!is_installed(language)) GTEST_SKIP() << language << " is not installed";
        const std::string flags = "--time-limit 10 --language " + language;
        EXPECT_EQ(result_of("a.py", "print(3)\n# \xC6\xDB\xC1\xF1\n", flags)["verdict"], "CE") << last;
        EXPECT_THAT(last.out, HasSubstr(":2: this line is not UTF-8"));
        EXPECT_EQ(result_of("a.py", "# coding: cp949\nprint(3)  # \xC6\xDB\xC1\xF1\n", flags)["stdout"], "3\n") << last;
    }
}

TEST_F(Building, AFolderOfJavaScriptModulesStartsAtMain) {
    if (!is_installed("node")) GTEST_SKIP() << "node is not installed";
    scratch.write("two/lib.mjs", "export const seven = 7;");
    scratch.write("two/main.mjs", "import {seven} from './lib.mjs';\nconsole.log(seven);");
    last = run_gavel({"run", "--time-limit", "10", scratch / "two"});
    EXPECT_EQ(last.out, "7\n") << last;
}

TEST_F(Building, JavaMayUseFileChannelsAndAWindowsCodePage) {
    if (!is_installed("javac")) GTEST_SKIP() << "javac is not installed";
    const std::string source =
        "// \xC6\xDB\xC1\xF1\nimport java.io.*;\nclass A { public static void main(String[] x) throws Exception {\n"
        "System.out.println(new "
        "FileInputStream(FileDescriptor.in).getChannel().read(java.nio.ByteBuffer.allocate(9))); } }";
    EXPECT_EQ(result_of("a.java", source)["stdout"], "6\n") << last;
}

TEST_F(Building, AJavaScriptModuleKeepsItsExtension) {
    if (!is_installed("node")) GTEST_SKIP() << "node is not installed";
    EXPECT_EQ(result_of("a.mjs", "console.log(import.meta.url.slice(-8))")["stdout"], "main.mjs\n") << last;
}

TEST_F(Building, ACheckersScriptsMayUseJavaAndChangeFolder) {
    if (!is_installed("javac")) GTEST_SKIP() << "javac is not installed";
    scratch.write("check/build", "#!/bin/sh\njavac V.java\n");
    scratch.write("check/run", "#!/bin/sh\ncd \"$(dirname \"$0\")\" && java V && cmp \"$2\" \"$3\"\n");
    scratch.write("check/V.java", "class V { public static void main(String[] x) {} }");
    scratch.write("tests/1.in", "\n");
    scratch.write("tests/1.ans", "7\n");
    const std::string solution = scratch.write("a.c", "#include <stdio.h>\nint main() { puts(\"7\"); }");
    last = run_gavel({"grade", scratch / "tests", solution, "--checker", scratch / "check"});
    EXPECT_EQ(last.status, 0) << last;
    if (!is_installed("node")) return;
    last = run_gavel({"grade", scratch / "tests", solution, "--checker", scratch.write("broken.js", "null.x;")});
    EXPECT_EQ(last.status, 3) << last;
}

TEST(JavaNames, TheMainClassIsFoundPastCommentsAndLiterals) {
    std::vector<NamedFile> files{
        {"x.java",
         "// public class No {\npackage p.q; import a.B;\nclass Util { char c = '{'; String s = \"class X {\"; Object "
         "o = B.class; }\n"
         "public final class Yes { static class In { public static void main(String[] a) {} } }"}};
    fit_to_javac(files);
    EXPECT_EQ(files.front().name, "Yes.java");
    EXPECT_EQ(find_main_class(files), "p.q.Yes$In");
}

TEST(JavaNames, SourceIsReadAsJavacReadsIt) {
    const std::string body = " { public static void main(String[] a) {} }";
    const std::pair<std::string, std::string> cases[] = {
        {"// hi\rpublic class Zed" + body, "Zed"},
        {"// hi\\u000apublic class \\uu005Aed" + body, "Zed"},
        {"// C:\\\\u000a class No" + body + "\nclass Zed" + body, "Zed"},
        {"class \\u00e9\\uD55C" + body, "é한"},
        {"class A { String s = \"\"\"\n\\\"\"\" { \"\"\"; }\nclass Zed" + body, "Zed"},
        {"class Main { void main() {} static void main(int n) {} }\nclass Zed" + body, "Zed"},
        {"class Zed { void main() {} } // \\u12", "Zed"}};
    for (const auto& [source, name] : cases) EXPECT_EQ(find_main_class({{"x.java", source}}), name) << source;
}

TEST(JavaNames, ACompactSourceFileGetsANameThatAClassCanHave) {
    const std::pair<std::string, std::string> cases[] = {{"my-sol", "_my_sol"}, {"1525", "_1525"}, {"Sol", "Sol"}};
    for (const auto& [stem, name] : cases) {
        std::vector<NamedFile> files{{stem + ".java", "public record Point(int x) {}\nvoid main() {}"}};
        fit_to_javac(files);
        EXPECT_EQ(files.front().name, name + ".java");
        EXPECT_EQ(find_main_class(files), name);
    }
}

TEST_F(Building, TheCompilerSeesHeadersBesideTheSourceAndNothingElse) {
    scratch.write("lib/value.h", "#include \"deep.h\"\n");
    scratch.write("lib/deep.h", "#define VALUE 0\n");
    EXPECT_EQ(result_of("a.c", "#include \"lib/value.h\"\nint main() { return VALUE; }")["verdict"], "AC") << last;
    scratch.write("lib/deep.h", "#define VALUE 1\n");
    EXPECT_EQ(result_of("a.c", "#include \"lib/value.h\"\nint main() { return VALUE; }")["verdict"], "RTE")
        << "a stale build";

    const std::string answer = scratch.write("1.ans", "0\n");
    fs::create_symlink(answer, scratch / "link.h");
    for (const std::string& name : Words{"1.ans", answer, "link.h", "/dev/zero", "/dev/urandom"}) {
        EXPECT_EQ(result_of("a.c", "int main() { return\n#include \"" + name + "\"\n; }")["verdict"], "CE") << name;
    }
}

TEST_F(Building, AnExplodingSourceIsCe) {
    std::string source = "#define A0 x x x x x x x x\n";
    for (int level = 1; level <= 9; ++level) {
        source += replace_all("#define A" + std::to_string(level) + " @ @ @ @ @ @ @ @\n", "@",
                              "A" + std::to_string(level - 1));
    }
    const auto result =
        result_of("a.c", source + "#define TEXT(a) #a\n#define EXPANDED(a) TEXT(a)\nconst char* s = EXPANDED(A8);");
    EXPECT_EQ(result["verdict"], "CE") << last;
    EXPECT_EQ(result_of("a.cpp", "template <long N> struct T : T<N + 1>, T<N + 2> {};\nT<0> t;")["verdict"], "CE");
}

TEST_F(Building, FlagsReachTheCompiler) {
    EXPECT_EQ(result_of("a.c", "int main() { return CODE; }", "--compile-flags '-DCODE=5 -O0'")["exit_code"], 5)
        << last;
}

TEST_F(Building, AMissingToolchainIsOurErrorAndNamesThePackage) {
    configure("languages:\n  c:\n    compile: [no-such-gcc, '{sources}']\n");
    result_of("a.c", "int main() {}");
    EXPECT_EQ(last.status, 3);
    EXPECT_THAT(last.err, HasSubstr("install the package gcc"));
}

TEST_F(Building, ABrokenToolchainIsOurErrorAndNotCe) {
    configure("languages:\n  c:\n    flags: [-no-such-flag]\n");
    result_of("a.c", "int main() {}");
    EXPECT_EQ(last.status, 3);
    EXPECT_THAT(last.err, HasSubstr("cannot build even an empty program"));
}

TEST_F(Building, OptionalFlagsAreDroppedWhereTheyDoNotWork) {
    configure("languages:\n  c:\n    optional_flags: [-lno-such-library]\n");
    EXPECT_EQ(result_of("a.c", "int main() {}")["verdict"], "AC") << last;
}

TEST_F(Building, AToolchainUnderHomeWorksAndTheRestStaysHidden) {
    const std::string tool = scratch.write("home/.tools/bin/shout", "#!/bin/sh\n. \"$1\"\n");
    scratch.write("home/diary", "secret\n");
    for (const auto& entry : fs::recursive_directory_iterator(scratch.path())) fs::permissions(entry, fs::perms::all);
    configure("version: 1\nlanguages:\n  shout:\n    extensions: [shout]\n    run: [shout, '{program}/{entry}']\n");
    environment.insert(environment.end(), {"HOME=" + scratch / "home", "PATH=" + Path(tool).parent_path().string()});
    const auto result =
        result_of("a.shout", "read a b; echo $((a + b)); read word < " + scratch / "home/diary" + "; echo $word");
    EXPECT_EQ(result["stdout"], "42\n\n") << last;
}

TEST_F(Building, AFaultInTheTableNamesItsPlace) {
    configure("languages:\n  c:\n    run: ['{program}/{binray}']\n");
    result_of("a.c", "int main() {}");
    EXPECT_EQ(last.status, 2);
    EXPECT_THAT(
        last.err,
        HasSubstr("languages.yaml:3: languages.c.run: {binray} is not a placeholder here; did you mean {binary}?"));
}

TEST_F(Building, AFileOfNoLanguageIsBadInput) {
    result_of("notes.txt", "hello");
    EXPECT_EQ(last.status, 2);
    EXPECT_THAT(last.err, HasSubstr("--language"));
}

}  // namespace
}  // namespace gavel::test
