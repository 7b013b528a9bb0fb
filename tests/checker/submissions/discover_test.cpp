#include "checker/submissions/discover.h"

#include <sys/stat.h>

#include "tests/checker/submissions/discovering.h"

namespace gavel::test {
namespace {

TEST_F(Discover, OneFileEachInNaturalOrderAndAnyScript) {
    for (const char* name : {"s10.cpp", "s2.py", "김 민수 (1).cpp", "-dash.c"})
        scratch.write(Path("class") / name, with_main);
    EXPECT_THAT(graded(find()), ElementsAre("-dash=class/-dash.c", "s2=class/s2.py", "s10=class/s10.cpp",
                                            "김 민수 (1)=class/김 민수 (1).cpp"));
}

TEST_F(Discover, AStudentsFolderMayBeOneProgram) {
    scratch.write("class/ann/sol.cpp", with_main);
    scratch.write("class/bob/hw/main.cpp", with_main);
    scratch.write("class/bob/hw/extra.cpp", "int extra;\n");
    scratch.write("class/cy/run.py", "from lib.util import solve\n");
    scratch.write("class/cy/lib/util.py", "def solve(): pass\n");
    scratch.write("class/cy/lib/__init__.py", "");
    scratch.write("class/dee/v1.cpp", with_main);
    scratch.write("class/dee/v2.cpp", with_main);
    const Discovery found = find();
    EXPECT_THAT(graded(found), ElementsAre("ann=class/ann/sol.cpp", "bob=class/bob/hw", "cy=class/cy",
                                           "dee/v1=class/dee/v1.cpp", "dee/v2=class/dee/v2.cpp"));
    EXPECT_EQ(found.submissions[2].source.entry, "run.py");
}

TEST_F(Discover, AnOperandIsOneProgramOnlyIfItsFilesUseEachOther) {
    scratch.write("class/ann.cpp", with_main);
    scratch.write("class/bob.cpp", "");
    EXPECT_THAT(graded(find()), ElementsAre("ann=class/ann.cpp", "bob=class/bob.cpp"));

    scratch.write("one/main.cpp", "#include \"util.h\"\n" + std::string(with_main));
    scratch.write("one/util.h", "int util();\n");
    scratch.write("one/util.cpp", "int util() { return 1; }\n");
    EXPECT_THAT(graded(find({"one"})), ElementsAre("one=one"));
    EXPECT_THAT(graded(find({"one/"})), ElementsAre("one=one/"));
}

TEST_F(Discover, ABrokenFileDoesNotVanishIntoAClassmatesProgram) {
    scratch.write("class/a/ann/Main.java", "class Main { static void main(String[] a) {} }");
    scratch.write("class/a/bob/Main.java", "class Main {}");
    scratch.write("class/b/cy/x.cpp", with_main);
    scratch.write("class/b/dee/y.cpp", "");
    EXPECT_THAT(graded(find()), ElementsAre("a/ann=class/a/ann/Main.java", "a/bob=class/a/bob/Main.java",
                                            "b/cy=class/b/cy/x.cpp", "b/dee=class/b/dee/y.cpp"));
}

TEST_F(Discover, OnlyAnImportJoinsTwoScripts) {
    scratch.write("class/b.py", "");
    for (const char* text : {"print((a + b) % mod)", "mod = b", "import sys; a, b = 1, 2", "yield from b",
                             "\"\"\"from a to b\"\"\"", "import sys  # for b"}) {
        scratch.write("class/a.py", text);
        EXPECT_EQ(find().submissions.size(), 2) << text;
    }
    for (const char* text :
         {"import sys, b", "  from b import f", "from . import b", "import os; import b", "try: import b"}) {
        scratch.write("class/a.py", text);
        EXPECT_EQ(find().submissions.size(), 1) << text;
    }
    scratch.write("node/b.js", "");
    for (const char* text : {"const f = require('./b');", "import {f} from './b.js';", "} from \"./b.js\";"}) {
        scratch.write("node/a.js", text);
        EXPECT_EQ(find({"node"}).submissions.size(), 1) << text;
    }
}

TEST_F(Discover, ImportingSomeClassmatesDoesNotMakeTheClassOneProgram) {
    for (const char* name : {"class/ann.py", "class/bob.py"}) scratch.write(name, "print(int(input()) * 2)\n");
    scratch.write("class/main.py", "import ann\n");
    EXPECT_THAT(graded(find()), ElementsAre("ann=class/ann.py", "bob=class/bob.py", "main=class/main.py"));
    EXPECT_THAT(find().doubts, ElementsAre(HasSubstr("main.py imports ann.py")));
}

TEST_F(Discover, ImportingEveryClassmateDoesNotEither) {
    scratch.write("class/ann.py", "def main():\n    print(input())\n\nif __name__ == '__main__':\n    main()\n");
    scratch.write("class/bob.py", "");
    for (const std::string name : {"main", "run_all"}) {
        const Path script = scratch.write("class/" + name + ".py", "import ann, bob\n");
        EXPECT_THAT(students(), ElementsAre("ann", "bob", name));
        fs::remove(script);
    }
}

TEST_F(Discover, AUnitTestIsNoPartOfAProgram) {
    const std::map<std::string, std::string> files{
        {"ann/sum.py", "print(input())\n"},
        {"ann/conftest.py", ""},
        {"ann/tests/test_io.py", "import subprocess\n"},
        {"bob/src/main/Sum.java", "class Sum { void main() {} }\n"},
        {"bob/src/test/SumTest.java", "import org.junit.Test;\n"},
        {"cy/main.c", "#include \"add.h\"\nint main() {}\n"},
        {"cy/add.h", ""},
        {"cy/add.c", ""},
        {"cy/test_add.c", "#include \"add.h\"\nint main() {}\n"},
        {"dee/sum.js", ""},
        {"dee/sum.test.js", "const sum = require('./sum');\n"},
        {"eve/Stack.java", "class Stack {}\n"},
        {"eve/StackTest.java", "class StackTest { Stack s; void main() {} }\n"},
        {"fay/test.py", "import util\n"},
        {"fay/util.py", ""},
        {"gus/test_1.py", "import unittest\n"}};
    for (const auto& [name, text] : files) scratch.write("class/" + name, text);
    const Discovery found = find();
    Words starts;
    for (const Submission& each : found.submissions) starts.push_back(relative(each.start));
    ASSERT_THAT(starts,
                ElementsAre("class/ann/sum.py", "class/bob/src/main/Sum.java", "class/cy/main.c", "class/dee/sum.js",
                            "class/eve/StackTest.java", "class/fay/test.py", "class/gus/test_1.py"));
    EXPECT_THAT(file_names(found.submissions[2]), ElementsAre("add.c", "add.h", "main.c"));
    EXPECT_EQ(skipped(found).at("class/cy/test_add.c"), "a unit test");
    EXPECT_THAT(found.absent_students, IsEmpty());
}

TEST_F(Discover, ModulesMayReadAndPrint) {
    for (const char* name : {"class/ask.py", "class/tell.py"}) scratch.write(name, "def f(): print(input())\n");
    scratch.write("class/main.py", "import ask, tell\n");
    EXPECT_THAT(graded(find()), ElementsAre("class=class"));
    EXPECT_EQ(find().understood_as, "One student, with one program of 3 files");
}

TEST_F(Discover, AScriptThatIsPartedFromItsModuleIsPointedOut) {
    scratch.write("class/ann/util.py", "def solve(): pass\n");
    scratch.write("class/ann/v1.py", "import util\n");
    scratch.write("class/bob.py", "import bob, sys\n");
    EXPECT_THAT(find().doubts, ElementsAre());
    scratch.write("class/ann/v2.py", "import util\n");
    EXPECT_THAT(find().doubts, ElementsAre(HasSubstr("ann/v1.py imports util.py")));
}

TEST_F(Discover, APackagesVerdictFoldersHoldSeparatePrograms) {
    scratch.write("class/accepted/fast.cpp", with_main);
    scratch.write("class/rejected/a.cpp", with_main);
    scratch.write("class/rejected/b.cpp", "no main");
    EXPECT_THAT(graded(find()), ElementsAre("accepted/fast=class/accepted/fast.cpp", "rejected/a=class/rejected/a.cpp",
                                            "rejected/b=class/rejected/b.cpp"));
}

TEST_F(Discover, EveryOtherFileIsListedWithAReason) {
    scratch.write("class/ann/sol.c", with_main);
    fs::permissions(scratch.write("class/ann/a.out", "\177ELF"), fs::perms::owner_all);
    scratch.write("class/bob/essay.pdf", "%PDF");
    scratch.write("class/cy.zip", "not a zip");
    scratch.write("class/dee.rar", "Rar!");
    scratch.write("class/eve.c", with_main);
    scratch.write("class/lone.h", "");
    scratch.write("class/.git/config", "");
    fs::create_directory(scratch / "class/fay");
    fs::create_symlink(scratch.write("model.c", with_main), scratch / "class/gus.c");
    fs::create_directory_symlink(".", scratch / "class/loop");
    ASSERT_EQ(::mkfifo((scratch / "class/pipe.c").c_str(), 0600), 0);
    const Discovery found = find();
    EXPECT_THAT(graded(found), ElementsAre("ann=class/ann/sol.c", "eve=class/eve.c"));
    EXPECT_THAT(
        skipped(found),
        ElementsAre(Pair("class/.git", "hidden"), Pair("class/ann/a.out", HasSubstr("beside the source")),
                    Pair("class/bob/essay.pdf", HasSubstr(".pdf")), Pair("class/cy.zip", HasSubstr("not a zip")),
                    Pair("class/dee.rar", HasSubstr("not an archive")), Pair("class/fay", "empty"),
                    Pair("class/gus.c", HasSubstr("link")), Pair("class/lone.h", HasSubstr("header")),
                    Pair("class/loop", HasSubstr("link")), Pair("class/pipe.c", HasSubstr("not a regular file"))));
}

TEST_F(Discover, AMoodleZipWithZipsInside) {
    scratch.write("class/Ann Lee_11_assignsubmission_file_/work/src/sol.cpp", with_main);
    zip("class/Ann Lee_11_assignsubmission_file_/work");
    scratch.write("class/Zoë Ü_12_assignsubmission_file_/a.py", "");
    scratch.write("class/__MACOSX/._a.py", "");
    zip("class");
    const Discovery found = find({"class.zip"});
    EXPECT_THAT(graded(found), ElementsAre("Ann Lee=class.zip/Ann Lee_11_assignsubmission_file_/work.zip/src/sol.cpp",
                                           "Zoë Ü=class.zip/Zoë Ü_12_assignsubmission_file_/a.py"));
    EXPECT_EQ(read_file(found.submissions[0].source.path, kibibytes(1)), with_main);
    EXPECT_EQ(found.skipped.size(), 1);
}

TEST_F(Discover, ZipsNestOnlySoFar) {
    scratch.write("class/ann.c", with_main);
    scratch.write("class/a/b/c/d/deep.c", with_main);
    for (const char* folder : {"class/a/b/c/d", "class/a/b/c", "class/a/b", "class/a"}) zip(folder);
    EXPECT_THAT(skipped(find()), ElementsAre(Pair("class/a.zip/b.zip/c.zip/d.zip", "an archive inside 3 others")));
}

TEST_F(Discover, AToolsFolderIsOneLineAndNoPartOfAProgram) {
    hand_in({"ann/main.c", "ann/build/CMakeFiles/id.c", "bob/venv/lib/tool.py", "cy/sol.js", "cy/node_modules/a/a.js",
             "dee/sol.cpp", "dee/x64/Debug/unity.cpp", "eve/sol.py", "eve/lib/tool.py", "out/sol.c"});
    for (const char* name : {"ann/util.c", "ann/build/CMakeCache.txt", "bob/venv/pyvenv.cfg", "bob/util.py",
                             "dee/hw.sln", "eve/pyvenv.cfg"}) {
        scratch.write(Path("class") / name, "");
    }
    scratch.write("class/bob/main.py", "import util\n");
    const Discovery found = find();
    ASSERT_THAT(students(), ElementsAre("ann", "bob", "cy", "dee", "eve", "out"));
    EXPECT_THAT(file_names(found.submissions[0]), ElementsAre("main.c", "util.c"));
    EXPECT_THAT(file_names(found.submissions[1]), ElementsAre("main.py", "util.py"));
    EXPECT_THAT(
        skipped(found),
        ElementsAre(Pair("class/ann/build", "CMake's output"), Pair("class/bob/venv", HasSubstr("virtual")),
                    Pair("class/cy/node_modules", HasSubstr("Node")), Pair("class/dee/hw.sln", HasSubstr(".sln")),
                    Pair("class/dee/x64", HasSubstr("IDE")), Pair("class/eve/lib", HasSubstr("virtual")),
                    Pair("class/eve/pyvenv.cfg", HasSubstr(".cfg"))));
}

TEST_F(Discover, AToolsFolderDoesNotCountAgainstAStudentsZip) {
    hand_in({"ann.c"});
    python(R"(
import zipfile
with zipfile.ZipFile('class/bob.zip', 'w') as z:
    z.writestr('sol.js', '')
    for i in range(10001): z.writestr(f'node_modules/p{i}/index.js', '')
)");
    const Discovery found = find();
    EXPECT_THAT(graded(found), ElementsAre("ann=class/ann.c", "bob=class/bob.zip/sol.js"));
    EXPECT_THAT(skipped(found), ElementsAre(Pair("class/bob.zip/node_modules", "Node's packages")));
}

TEST_F(Discover, ArchivesOfEveryKindOpen) {
    hand_in({"main.c"});
    python(R"(
import os, subprocess, tarfile
subprocess.run('cmake -E tar cf eve.7z --format=7zip main.c'.split(), cwd='class', check=True)
os.link('class/main.c', 'again.txt')
for name, mode in ('ann.tar.gz', 'w:gz'), ('bob.tar.xz', 'w:xz'), ('cy.tbz2', 'w:bz2'), ('dee.tar', 'w'):
    with tarfile.open('class/' + name, mode) as t:
        t.add('again.txt')
        t.add('class/main.c', 'hw/main.c')
os.remove('class/main.c')
with tarfile.open('class.tgz', 'w:gz') as t: t.add('class')
)");
    const Discovery found = find({"class.tgz"});
    ASSERT_THAT(students({"class.tgz"}), ElementsAre("ann", "bob", "cy", "dee", "eve"));
    EXPECT_EQ(read_file(found.submissions[0].source.path, kibibytes(1)), with_main);
}

TEST_F(Discover, ATarHasTheLimitsOfAZip) {
    hand_in({"ann.c"});
    python(R"(
import gzip, tarfile
def write(name, *entries):
    with gzip.open('class/' + name, 'wb') as out:
        for path, fields in entries:
            info = tarfile.TarInfo(path)
            for key, value in fields.items(): setattr(info, key, value)
            out.write(info.tobuf())
        out.write(bytes(1024))
write('big.tgz', ('a.c', {'size': 129 << 20}))
write('odd.tgz', ('a.c', {}), ('pipe', {'type': tarfile.FIFOTYPE}), ('hard', {'type': tarfile.LNKTYPE, 'linkname': '../x'}))
)");
    EXPECT_THAT(students(), ElementsAre("ann", "odd"));
    EXPECT_THAT(skipped(find()), ElementsAre(Pair("class/big.tgz", "unpacks past the limit of 128 MiB"),
                                             Pair("class/odd.tgz/hard", HasSubstr("outside the archive")),
                                             Pair("class/odd.tgz/pipe", "is not a regular file")));
}

TEST_F(Discover, OneBadNameSkipsThatFileAlone) {
    python(R"(
import zipfile
with zipfile.ZipFile('class.zip', 'w') as z:
    for name in 'ann/a.py', 'ann/./a.py', '../out.py', 'bob/' + 'x' * 300 + '.py', 'cy/a.py', 'cy/' + 'd/' * 40 + 'b.py':
        z.writestr(name, '')
    link = zipfile.ZipInfo('cy/link.py')
    link.external_attr = 0o120777 << 16
    z.writestr(link, '../../class.zip')
)");
    const Discovery found = find({"class.zip"});
    EXPECT_THAT(graded(found), ElementsAre("ann=class.zip/ann/a.py", "cy=class.zip/cy/a.py"));
    EXPECT_THAT(found.absent_students, ElementsAre("bob"));
    Words lines;
    for (const Skipped& file : found.skipped) lines.push_back(file.student + ": " + file.reason);
    EXPECT_THAT(lines, UnorderedElementsAre("ann: is in it twice", ": leads outside the zip", HasSubstr("too long"),
                                            "cy: is nested more than 32 folders deep", HasSubstr("cy: is a link")));
}

TEST_F(Discover, NothingToGradeIsAnError) {
    scratch.write("class/notes.txt", "");
    EXPECT_THAT(error_of([&] { find(); }), HasSubstr("notes.txt: no language has the extension .txt"));
    EXPECT_THAT(error_of([&] { find({"class", "missing.cpp"}); }), HasSubstr("missing.cpp: cannot read"));
    scratch.write("bad.zip", "junk");
    EXPECT_THAT(error_of([&] { find({"bad.zip"}); }), HasSubstr("not a zip"));
}

}  // namespace
}  // namespace gavel::test
