// How folders are divided into students and programs. No toolchain is needed.
#include "tests/checker/submissions/discovering.h"

namespace gavel::test {
namespace {

class Division : public Discover {
protected:
    // Each word is the path of a whole program, or of an empty file if it ends with '-'.
    void lay_out(const std::string& paths) const {
        const std::map<std::string, std::string> programs{{".py", "print(input())\n"},
                                                          {".rb", "puts gets\n"},
                                                          {".lua", "print(io.read())\n"},
                                                          {".pas", "begin end.\n"},
                                                          {".hs", "main = interact id\n"},
                                                          {".cs", "class P { static void Main() {} }\n"},
                                                          {".R", "cat(readLines('stdin'))"},
                                                          {".java", "class P { void main() {} }\n"},
                                                          {".php", "<?php echo fgets(STDIN);"},
                                                          {".ml", "print_int (read_int ())\n"},
                                                          {".c", std::string(with_main)},
                                                          {".js", "console.log(process.stdin);\n"},
                                                          {".ts", "console.log(process.stdin);\n"}};
        for (const std::string& path : split_words(paths)) {
            const bool is_empty = path.ends_with('-');
            write(path.substr(0, path.size() - (is_empty ? 1 : 0)),
                  is_empty ? "" : programs.at(Path(path).extension()));
        }
    }

    void write(const std::string& path, const std::string& text) const { scratch.write("class/" + path, text); }

    // Where each program starts.
    std::string starts(const std::string& operand = "class") const {
        Words paths;
        for (const Submission& each : find({operand}).submissions)
            paths.push_back(Path(each.start).lexically_relative(scratch / "class"));
        std::ranges::sort(paths);
        return join(paths, " ");
    }
};

TEST_F(Division, NoStudentGivesWayToAClassmate) {
    lay_out(
        "dan.c late/ann.py late/bob.rb late/cy.lua- mon/di.py mon/ed.cs mon/fay.pas mon/gus/sol.rb "
        "tue/hal/sol.py tue/ida/sol.rb- wed/solution.py wed/jo.py wed/kim.rb");
    EXPECT_EQ(starts(),
              "dan.c late/ann.py late/bob.rb late/cy.lua mon/di.py mon/ed.cs mon/fay.pas mon/gus/sol.rb "
              "tue/hal/sol.py tue/ida/sol.rb wed/jo.py wed/kim.rb wed/solution.py");
}

TEST_F(Division, ATaskMayBeNamedLikeASideJob) {
    lay_out("dan.c mon/ann_graph.py mon/bob_graph.rb tue/cy/sol.py tue/di/graph.rb");
    EXPECT_EQ(starts(), "dan.c mon/ann_graph.py mon/bob_graph.rb tue/cy/sol.py tue/di/graph.rb");
}

TEST_F(Division, AStudentsSideFilesGiveWay) {
    lay_out(
        "ann/sol.py ann/other.rb bob/calc.py bob/brute.rb cy/sol.py cy/main.R- di/src/sol.py di/analysis/plot.R- "
        "ed/gen.py- ed/sol.rb fay.py fay.R- gus/v1.py gus/v2.py gus/plot.R- "
        "Hal_1_assignsubmission_file/a.py Hal_1_assignsubmission_file/b.rb");
    EXPECT_EQ(starts(),
              "Hal_1_assignsubmission_file/a.py ann/sol.py bob/calc.py cy/sol.py di/src/sol.py ed/sol.rb "
              "fay.py gus/v1.py gus/v2.py");
    EXPECT_THAT(find().absent_students, IsEmpty());
    EXPECT_THAT(find().doubts, ::testing::Contains(HasSubstr("di/analysis/plot.R is not graded")));
}

TEST_F(Division, AFileWithNoMainDoesNotVanishIntoAClassmatesProgram) {
    lay_out("sec1/ann.cs sec1/bob.cs- mon/Cy.java tue/ed.cs gus/Sum.java gus/Unused.java- late/hal.c late/hal_io.c-");
    write("mon/Di.java", "class Di { public static void Main(String[] a) {} }\n");
    write("tue/fay.cs", "using System;\nConsole.WriteLine(3);\n");
    EXPECT_EQ(starts(), "gus/Sum.java late/hal.c mon/Cy.java mon/Di.java sec1/ann.cs sec1/bob.cs tue/ed.cs tue/fay.cs");
    EXPECT_THAT(find().doubts, ::testing::Contains(HasSubstr("Unused.java is taken for a part of Sum.java")));
}

TEST_F(Division, AToolsFilesAreNoPrograms) {
    lay_out(
        "a/Sol.hs a/dist-newstyle/x.hs b/sol.pas b/backup/sol.pas b/__history/sol.pas c/Program.cs "
        "c/Properties/AssemblyInfo.cs- c/obj/a.cs- d/sol.ml d/_build/sol.ml e/sol.R e/renv/activate.R f/sol.rb "
        "f/Gemfile- f/vendor/a.rb g/sum.ts g/sum.js h/src/sum.ts h/dist/sum.js i/tsconfig.json- i/dist/sum.js "
        "j/sol.php j/vendor/autoload.php");
    write("a/Setup.hs", "import Distribution.Simple\nmain = defaultMain\n");
    EXPECT_EQ(
        starts(),
        "a/Sol.hs b/sol.pas c/Program.cs d/sol.ml e/sol.R f/sol.rb g/sum.ts h/src/sum.ts i/dist/sum.js j/sol.php");
    EXPECT_THAT(find().absent_students, IsEmpty());
}

TEST_F(Division, EachFrameworksUnitTestsAreSkipped) {
    lay_out(
        "a/Program.cs b/hw.rb b/spec/support/a.rb- c/hw.R d/hw.ml e/app/Main.hs e/test/Spec.hs f/hw.php g/hw.lua "
        "h/hw.ts j/Sum/Program.cs j/Sum.Tests/Usings.cs- k/test-1.rb");
    write("a/ProgramTests.cs", "using Xunit;\n");
    write("b/spec/hw_spec.rb", "RSpec.describe('x') {}\n");
    write("c/test-hw.R", "library(testthat)\n");
    write("d/test/test_hw.ml", "open OUnit2\n");
    write("f/tests/HwTest.php", "<?php use PHPUnit\\Framework\\TestCase;\n");
    write("g/hw_spec.lua", "describe('x', function() print(1) end)\n");
    write("h/hw.test.ts", "test('x', () => console.log(1));\n");
    write("i/Main.kt", "fun main() {}\n");
    write("i/SumTest.kt", "import kotlin.test.Test\n");
    write("j/Sum.Tests/UnitTest1.cs", "class UnitTest1 { [Fact] void T() {} }\n");
    EXPECT_EQ(starts(),
              "a/Program.cs b/hw.rb c/hw.R d/hw.ml e/app/Main.hs f/hw.php g/hw.lua h/hw.ts i/Main.kt "
              "j/Sum/Program.cs k/test-1.rb");
    for (const Submission& each : find().submissions) EXPECT_EQ(each.files.size(), 1U) << each.path;
}

TEST_F(Division, AProjectWithOneMainIsOneProgram) {
    lay_out(
        "a/a.csproj- a/Program.cs a/Models/Unused.cs- b/package.yaml- b/app/Main.hs b/src/A/Types.hs- "
        "b/src/B/Types.hs- b/test/Run.hs c/composer.json- c/src/Calc.php- c/vendor/autoload.php "
        "d/tsconfig.json- d/src/sum.ts d/src/old.ts- d/setup.js- e/e.csproj- e/v1.cs e/v2.cs");
    write("c/index.php", "<?php require 'vendor/autoload.php'; echo Calc::add(fgets(STDIN));\n");
    EXPECT_EQ(starts(), "a/Program.cs b/app/Main.hs c/index.php d/src/sum.ts e/v1.cs e/v2.cs");
    EXPECT_THAT(file_names(find().submissions[2]), ::testing::IsSupersetOf({"src/Calc.php", "vendor/autoload.php"}));
    EXPECT_EQ(starts("class/a"), "a/Program.cs");
    EXPECT_EQ(starts("class/b"), "b/app/Main.hs");
}

TEST_F(Division, AClassWithAProjectFileIsNoProject) {
    lay_out("tsconfig.json- ann/sol.ts bob/sol.ts-");
    EXPECT_EQ(starts(), "ann/sol.ts bob/sol.ts");
}

}  // namespace
}  // namespace gavel::test
