#include "tests/cli/grade/classroom.h"

namespace gavel::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::ElementsAre;
using ::testing::StartsWith;

class WholeClass : public Classroom {
protected:
    static constexpr std::string_view in_python = "print(sum(map(int, input().split())))\n";

    void SetUp() override { add_tests(1, 1); }

    void run_python(const std::string& script) const {
        const Finished finished = run({"python3", "-c", script}, launch());
        ASSERT_EQ(finished.status, 0) << finished;
    }
};

TEST_F(WholeClass, CourseNumbersDoNotShareAPage) {
    for (const char* name : {"cs_101_0000001_a.py", "cs_101_0000002_b.py", "CS_101_0000003_c.py"}) {
        scratch.write(Path("class") / name, in_python);
    }
    const Finished graded = grade({"sum", "class", "--feedback", "pages"});
    EXPECT_THAT(graded.out, StartsWith("Named by files and folders, 3 students\n"));
    const auto is_page = [](const Path& file) { return file.extension() == ".html"; };
    EXPECT_EQ(std::ranges::count_if(list_folder(scratch / "pages"), is_page), 3);
}

TEST_F(WholeClass, AStudentsUploadsAreOneProgram) {
    scratch.write("class/leeann_1234_567890_main.c",
                  "#include <stdio.h>\n#include \"util.h\"\nint main() { printf(\"%d\\n\", SUM); }\n");
    scratch.write("class/leeann_1234_567891_util.h", "#define SUM 101\n");
    scratch.write("class/raybob_1235_567892_main.py", "import helper\n");
    scratch.write("class/raybob_1235_567893_helper.py", in_python);
    scratch.write("class/anon_Ab3xZ_567894_sol.py", in_python);
    scratch.write("class/Cy Fox_77_assignsubmission_file_main.py", "import util\n");
    scratch.write("class/Cy Fox_77_assignsubmission_file_util.py", in_python);
    const Finished graded = grade({"sum", "class", "--json"});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(each(graded, "student"), ElementsAre("Cy Fox", "anon_Ab3xZ", "leeann", "raybob"));
    const std::string understood = "Canvas download, 3 students; Moodle download, 1 student";
    EXPECT_EQ(graded.json()["understood_as"], understood);
    EXPECT_THAT(graded.err, HasSubstr(understood));
}

TEST_F(WholeClass, EachPlatformsFilesAreBuiltTogether) {
    const std::string attempt = "Task 1_alee_attempt_2025-01-31-10-00-00";
    scratch.write("class/" + attempt + ".txt", "Name: Ann Lee (alee)\n");
    for (const std::string& start : Words{"10001-500 - Bo Kim - Jan 5, 2025 1159 PM - ", attempt + '_'}) {
        scratch.write("class/" + start + "main.py", "import util\n");
        scratch.write("class/" + start + "util.py", in_python);
    }
    for (const int team : {1, 2}) {
        scratch.write(fmt::format("class/team_{0}_123{0}_90{0}1_main.py", team), "import util\n");
        scratch.write(fmt::format("class/team_{0}_123{0}_90{0}2_util.py", team), in_python);
    }
    const Finished graded = grade({"sum", "class", "--json"});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(each(graded, "student"), ElementsAre("Bo Kim", "alee", "team_1", "team_2"));
}

TEST_F(WholeClass, AProgramDoesNotStartAtItsUnitTest) {
    scratch.write("class/hw1-ann/main.py",
                  "import util\nif __name__ == '__main__':\n    print(util.add(*map(int, input().split())))\n");
    scratch.write("class/hw1-ann/util.py", "def add(a, b): return a + b\n");
    scratch.write("class/hw1-bob/main.py", "if __name__ == '__main__':\n    " + std::string(in_python));
    for (const char* name : {"class/hw1-ann/test_main.py", "class/hw1-bob/test_main.py"})
        scratch.write(name, "import main\ndef test_it(): assert main\n");
    EXPECT_THAT(each(grade({"sum", "class", "--json"}), "verdict"), ElementsAre("AC", "AC"));
    EXPECT_THAT(grade({"sum", "class", "--list"}).out, HasSubstr("class/hw1-ann/main.py (starts here)\n"));
    EXPECT_THAT(each(grade({"sum", "class", "--list", "--json"}), "start"),
                ElementsAre("class/hw1-ann/main.py", "class/hw1-bob/main.py"));
}

TEST_F(WholeClass, AStudentWithNothingGradableHasARow) {
    add_script("ann/sol", right);
    scratch.write("class/=bob/essay.pdf", "");
    const Finished graded = grade({"sum", "class", "--json", "--csv", "m.csv", "--junit", "j.xml"});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(each(graded, "student"), ElementsAre("ann"));
    EXPECT_EQ(graded.json()["absent_students"], nlohmann::json::array({"=bob"}));
    EXPECT_EQ(graded.json()["skipped"][0]["student"], "=bob");
    EXPECT_THAT(scratch.read("m.csv"),
                HasSubstr("\r\n\"'=bob\",\"class/=bob/essay.pdf\",,,0,1,,,,,0,\"nothing to grade: "
                          "essay.pdf: no language has the extension .pdf\",,,,\r\n"));
    run_python(
        "import xml.etree.ElementTree as x; r = x.parse('j.xml').getroot()\n"
        "assert r.get('tests') == '2' and len(r.findall('*/testcase/skipped')) == 1");
}

TEST_F(WholeClass, AHintIsItsStudentsAlone) {
    scratch.write("class/ann.c", "#include \"stdafx.h\"\nint main() {}\n");
    add_script("bob", right);
    EXPECT_THAT(each(grade({"sum", "class", "--json"}), "hints"), ElementsAre(HasSubstr("stdafx.h"), "[]"));
}

TEST_F(WholeClass, AListGradesNothing) {
    scratch.write("class/ann_main.py", "import util\n");
    scratch.write("class/ann_util.py", "raise SystemExit(1)\n");
    scratch.write("class/bob_\x1b.pdf", "");
    const Finished listed = grade({"sum", "class", "--list", "--students", "^(...)_", "--csv", "m.csv"});
    EXPECT_EQ(listed.status, 0) << listed;
    EXPECT_THAT(listed.out, StartsWith("Named by --students, 2 students; 1 with nothing to grade\n"));
    EXPECT_THAT(listed.out,
                ContainsRegex("ann +class/ann_main.py .starts here.\n +class/ann_util.py\n +bob +nothing to grade"));
    EXPECT_THAT(listed.out, Not(HasSubstr("\x1b")));
    EXPECT_FALSE(fs::exists(scratch / "m.csv"));
    EXPECT_THAT(each(grade({"sum", "class", "--list", "--students", "^(...)_", "--json"}), "files"),
                ElementsAre(R"(["class/ann_main.py","class/ann_util.py"])"));
}

TEST_F(WholeClass, NamesThatAreNotUtf8NeedTheirEncoding) {
    for (const Words& sample : {Words{"cp437", "Jos\\xe9", "José"}, Words{"cp949", "\\ud559\\uc0dd1", "학생1"}}) {
        run_python(fmt::format(R"(
import zipfile
name = '{}\\sol.py'.encode('{}')
with zipfile.ZipFile('class.zip', 'w') as z:
    z.writestr('ann/sol.py', '')
    z.writestr('?' * len(name), '')
data = open('class.zip', 'rb').read()
open('class.zip', 'wb').write(data.replace(b'?' * len(name), name))
)",
                               sample[1], sample[0]));
        EXPECT_THAT(grade({"sum", "class.zip", "--list"}).err, HasSubstr("--names-encoding"));
        const Finished listed = grade({"sum", "class.zip", "--list", "--json", "--names-encoding", sample[0]});
        EXPECT_THAT(each(listed, "student"), ::testing::UnorderedElementsAre("ann", sample[2]));
        EXPECT_EQ(listed.err, "");
    }
    const Finished refused = grade({"sum", "class.zip", "--names-encoding", "cp9999"});
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr("--names-encoding: \"cp9999\" is not a known encoding"));
}

TEST_F(WholeClass, AProblemMayBeATar) {
    add_script("ann", right);
    run_python("import shutil; shutil.make_archive('packed', 'xztar', 'sum')");
    const Finished graded = grade({"packed.tar.xz", "class/ann", "--json"});
    EXPECT_THAT(each(graded, "verdict"), ElementsAre("AC"));
}

}  // namespace
}  // namespace gavel::test
