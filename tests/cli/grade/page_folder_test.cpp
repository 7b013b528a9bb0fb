#include <map>
#include <set>

#include "classroom.h"

namespace gavel::test {
namespace {

using ::testing::ElementsAre;
using ::testing::Pair;

class PageFolder : public Classroom {
protected:
    PageFolder() { add_tests(1, 1); }

    Finished regrade(const Words& students) const {
        fs::remove_all(scratch / "class");
        for (const std::string& student : students) add_script(student, right);
        return grade({"sum", "class", "--feedback", "pages"});
    }

    // The student on each file, by the file's name.
    std::map<std::string, std::string> owners() const {
        std::map<std::string, std::string> found;
        for (const Path& file : list_folder(scratch / "pages")) {
            if (file.extension() != ".html") continue;
            const std::string page = scratch.read(file);
            const std::size_t start = page.find("<bdi>") + 5;
            found[file.filename()] = contains(page, "<bdi>") ? page.substr(start, page.find("</bdi>") - start) : "";
        }
        return found;
    }
};

TEST_F(PageFolder, NamesThatLookAlikeGetPagesOfTheirOwnAndNoOtherFileIsReplaced) {
    const Words students{"ann", "Ann", "a:b", "a*b", "a_b", "bob", "Émile", "émile"};
    EXPECT_EQ(regrade(students).status, 0);
    const auto first = owners();
    std::set<std::u32string> files;
    Words named;
    for (const auto& page : first) {
        files.insert(without_case(page.first));
        named.push_back(page.second);
    }
    EXPECT_EQ(files.size(), students.size());
    EXPECT_THAT(named, ::testing::UnorderedElementsAreArray(students));
    EXPECT_FALSE(first.contains("émile.html"));
    EXPECT_EQ(regrade(students).status, 0);
    EXPECT_EQ(owners(), first);

    scratch.write("pages/bob.html", "my notes");
    add_tests(2, 2);
    EXPECT_EQ(regrade(students).status, 0);
    EXPECT_EQ(scratch.read("pages/bob.kept.html"), "my notes");
    EXPECT_EQ(owners().size(), students.size() + 1);
}

TEST_F(PageFolder, PrefixesThatLookLikeAPlatformsDoNotJoinStudents) {
    for (const char* name : {"cs_101_0000001_a", "cs_101_0000002_b", "CS_101_0000003_c"}) {
        scratch.write(fmt::format("class/{}.py", name), "print(101)\n");
    }
    grade({"sum", "class", "--feedback", "pages"});
    EXPECT_EQ(owners().size(), 3);
}

TEST_F(PageFolder, ALateStudentRemovesNoPageAndTheOthersAreListed) {
    regrade({"ann", "bob", "R&D <1>"});
    scratch.write("pages/index.html", "mine");
    const Finished graded = regrade({"late"});
    EXPECT_THAT(graded.err, HasSubstr("4 pages that this run did not write: R&D _1_.html, ann.html, bob.html, index"));
    EXPECT_THAT(owners(), ElementsAre(Pair("R&D _1_.html", "R&amp;D &lt;1&gt;"), Pair("ann.html", "ann"),
                                      Pair("bob.html", "bob"), Pair("index.html", ""), Pair("late.html", "late")));
}

TEST_F(PageFolder, ATeachersNotesOutliveARegrade) {
    regrade({"ann", "ann.kept.x"});
    const std::string with_notes = scratch.read("pages/ann.html") + "<p>NOTE</p>";
    scratch.write("pages/ann.html", with_notes);
    EXPECT_THAT(regrade({"ann", "ann.kept.x"}).err, HasSubstr("ann.html keeps your edits"));
    EXPECT_EQ(scratch.read("pages/ann.html"), with_notes);

    add_tests(2, 2);
    EXPECT_THAT(regrade({"ann", "ann.kept.x"}).err, HasSubstr("pages/ann.html held is kept as pages/ann.kept.html"));
    EXPECT_EQ(scratch.read("pages/ann.kept.html"), with_notes);
    EXPECT_THAT(scratch.read("pages/ann.html"), HasSubstr("2 of 2 tests passed"));
    EXPECT_EQ(owners().size(), 3);
}

TEST_F(PageFolder, AFileNeverPassesToAnotherStudent) {
    regrade({"a:b", "ann"});
    regrade({"a*b", "ann", "Ann"});
    const auto second = owners();
    EXPECT_THAT(second, ElementsAre(Pair(HasSubstr("Ann-"), "Ann"), Pair(HasSubstr("a_b-"), "a*b"),
                                    Pair("a_b.html", "a:b"), Pair("ann.html", "ann")));
    regrade({"a*b", "ann", "Ann"});
    EXPECT_EQ(owners(), second);
}

TEST_F(PageFolder, ALinkDoesNotLeadOnePageOverAnother) {
    regrade({"ann", "cy"});
    fs::create_symlink("ann.html", scratch / "pages/bob.html");
    EXPECT_EQ(regrade({"ann", "bob"}).status, 0);
    EXPECT_EQ(owners().at("ann.html"), "ann");
    EXPECT_EQ(owners().at("bob.html"), "bob");
}

TEST_F(PageFolder, AFolderWithNoManifestLosesNothing) {
    scratch.write("pages/ann.html", "<bdi>ann</bdi> of an earlier release");
    scratch.write("pages/bob.html", "<bdi>bob</bdi>");
    EXPECT_EQ(regrade({"ann"}).status, 0);
    EXPECT_THAT(owners(), ElementsAre(Pair("ann.html", "ann"), Pair("ann.kept.html", "ann"), Pair("bob.html", "bob")));
    EXPECT_EQ(scratch.read("pages/ann.kept.html"), "<bdi>ann</bdi> of an earlier release");
}

TEST_F(PageFolder, AManifestOfVersionOneIsReadAndAnyOtherIsRefused) {
    const std::string manifest = R"({"files":{"ann-7.html":{"fingerprint":"0123456789abcdef","is_page":true,)"
                                 R"("students":["ann"],"subject":"0123456789abcdef"}},"version":1})";
    scratch.write("pages/ann-7.html", "edited");
    scratch.write("pages/.gavel-written", manifest);
    EXPECT_EQ(regrade({"ann"}).status, 0);
    EXPECT_THAT(owners(), ElementsAre(Pair("ann-7.html", "ann"), Pair("ann-7.kept.html", "")));
    for (const std::string& other : {replace_all(manifest, ":1}", ":2}"), manifest.substr(0, 40)}) {
        scratch.write("pages/.gavel-written", other);
        const Finished graded = regrade({"ann"});
        EXPECT_EQ(graded.status, 2);
        EXPECT_THAT(graded.err, HasSubstr("pages/.gavel-written: is "));
        EXPECT_EQ(graded.out, "");
    }
}

}  // namespace
}  // namespace gavel::test
