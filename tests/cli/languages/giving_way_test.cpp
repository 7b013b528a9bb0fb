// The languages that give way change nothing that worked without them. These tests need none of their toolchains.
#include <nlohmann/json.hpp>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

class GivingWay : public ::testing::Test {
protected:
    GivingWay() {
        scratch.write("tests/1.in", "\n");
        scratch.write("tests/1.ans", "5\n");
    }

    void table(const std::string& rows) const { scratch.write("config/gavel/languages.yaml", "languages:\n" + rows); }

    Finished gavel(const std::string& words) const {
        return run_gavel(split_words(words),
                         {.folder = scratch.path(), .environment = {"XDG_CONFIG_HOME=" + scratch / "config"}});
    }

    // Each program's language and verdict.
    std::string grade(const std::string& words) {
        last = gavel("grade --json --time-limit 10 tests " + words);
        Words rows;
        for (const auto& each : last.json().value("submissions", nlohmann::json::array()))
            rows.push_back(each["language"].get<std::string>() + ' ' + each["verdict"].get<std::string>());
        return join(rows, ", ");
    }

    Scratch scratch;
    Finished last;
};

TEST_F(GivingWay, AUsersOwnRowInheritsNothing) {
    const std::string run = ", run: [sh, '{program}/{entry}']}\n";
    table("  ruby: {extensions: [.rb]" + run + "  hs: {extensions: [.hs]" + run + "  moon: {extensions: [.lua]" + run +
          "  dotnet: {aliases: [csharp], extensions: [.csx]" + run);
    scratch.write("a.rb", "echo $((2 + 3)) || )\n");
    for (const std::string name : {"b.rb", "b.hs", "b.lua", "b.txt"})
        scratch.write(name, "case a in a) echo 5;; esac\n");
    EXPECT_EQ(grade("a.rb"), "ruby RTE") << last;
    EXPECT_EQ(grade("b.rb"), "ruby AC") << last;
    EXPECT_EQ(grade("b.hs"), "hs AC") << last;
    EXPECT_EQ(grade("b.lua"), "moon AC") << last;
    EXPECT_EQ(grade("b.txt --language csharp"), "dotnet AC") << last;
}

TEST_F(GivingWay, AMissingOrBrokenToolchainNamesItsPackage) {
    table("  haskell: {compile: [no-such-ghc]}\n  lua: {compile: ['false'], run: [sh]}\n");
    scratch.write("a.hs", "main = print 5\n");
    scratch.write("a.lua", "print(5)\n");
    EXPECT_EQ(gavel("grade tests a.hs").status, 3);
    EXPECT_THAT(gavel("grade tests a.hs --json").out,
                HasSubstr("needs no-such-ghc, which is not installed; install the package ghc"));
    EXPECT_THAT(gavel("grade tests a.lua --json").out, HasSubstr("install the package lua5.4"));

    for (const std::string name : {"problem.yaml", "data/secret/1.in"}) scratch.write("package/" + name, "\n");
    scratch.write("package/data/secret/1.ans", "5\n");
    scratch.write("package/submissions/accepted/a.hs", "main = print 5\n");
    scratch.write("package/submissions/accepted/b/main.py", "print(open('five.r').read())\n");
    scratch.write("package/submissions/accepted/b/five.r", "5");
    const Finished verified = gavel("verify package --json");
    EXPECT_THAT(verified.json()["submissions"][0]["skipped"].dump(), HasSubstr("ghc")) << verified;
    EXPECT_EQ(verified.json()["submissions"][1]["verdict"], "AC") << verified;
}

TEST_F(GivingWay, TheirFilesBesideAStudentsProgramAreNoPrograms) {
    scratch.write("class/ann/main.py", "import util\nprint(util.FIVE)\n");
    scratch.write("class/ann/util.py", "FIVE = 5\n");
    scratch.write("class/ann/plot.R", "plot(1)\n");
    scratch.write("class/bob/answer.py", "print(5)\n");
    scratch.write("class/bob/generate.rb", "puts 1\n");
    scratch.write("class/cy/answer.py", "print(5)\n");
    scratch.write("class/cy/types.d.ts", "type A = 1;\n");
    EXPECT_EQ(grade("class"), "python3 AC, python3 AC, python3 AC") << last;
    EXPECT_THAT(last.err, HasSubstr("generate.rb is not graded"));
}

TEST_F(GivingWay, APackagesFolderStartsAtTheFileThatNoOtherImports) {
    table("  ruby: {compile: [], locate: [], run: [sh, '{program}/{entry}']}\n");
    for (const std::string name : {"problem.yaml", "data/secret/1.in"}) scratch.write("package/" + name, "\n");
    scratch.write("package/data/secret/1.ans", "5\n");
    scratch.write("package/submissions/accepted/one/a.rb", "echo 4\n");
    scratch.write("package/submissions/accepted/one/b.rb", "# require_relative 'a'\necho 5\n");
    const Finished verified = gavel("verify package --json");
    EXPECT_EQ(verified.json()["submissions"][0]["verdict"], "AC") << verified;
}

TEST_F(GivingWay, ACompileScriptGoesWithItsCommand) {
    scratch.write("config/gavel/wrap.sh", "\xEF\xBB\xBF\"$@\" | tr 4 5 >made\r\n");
    table(
        "  mine: {extensions: [.my], compile: [cat, '{entry}'], compile_script: wrap.sh, run: [cat, "
        "'{program}/made']}\n"
        "  php: {compile: [cp, '{entry}', made], run: [cat, '{program}/made']}\n");
    scratch.write("a.my", "4\n");
    scratch.write("a.php", "5\n");
    EXPECT_EQ(grade("a.my"), "mine AC") << last;
    EXPECT_EQ(grade("a.php"), "php AC") << last;
    fs::remove(scratch / "config/gavel/wrap.sh");
    EXPECT_THAT(gavel("grade tests a.my").err, HasSubstr("wrap.sh"));
}

TEST_F(GivingWay, AFirstLineThatNamesAnotherInterpreterHolds) {
    scratch.write("a.lua", "#!/usr/bin/env python3\nprint(int('5'))\n");
    EXPECT_EQ(grade("a.lua"), "executable AC") << last;
}

TEST_F(GivingWay, AnUnknownExtensionsErrorShowsHowToAddIt) {
    scratch.write("class/a.pl", "print 5;\n");
    for (const std::string operand : {"class", "class/a.pl"})
        EXPECT_THAT(gavel("grade tests " + operand).err,
                    HasSubstr("add one to " + scratch / "config/gavel/languages.yaml"));
    const std::string error = gavel("grade tests class").err;
    const std::size_t start = error.find("languages: {");
    scratch.write("config/gavel/languages.yaml", error.substr(start, error.rfind('"') - start));
    EXPECT_EQ(grade("class"), "perl AC") << last;
}

}  // namespace
}  // namespace gavel::test
