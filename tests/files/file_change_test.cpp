#include "checker/support/file_change.h"

#include <sys/stat.h>

#include <utility>

#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

using namespace std::string_literals;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

class Change : public ::testing::Test {
protected:
    void write(const std::string& name, std::string_view bytes, InTheWay rule) {
        FileChange change(folder / "f", warn);
        change.write(name, bytes, rule);
        change.commit();
    }

    Words names() const {
        Words names;
        for (const Path& file : list_folder(folder / "f")) names.push_back(file.filename());
        return names;
    }

    // As version 1 stores it. Each step is a name, a draft, and the stamp of the file that is there.
    void leave_journal(const Words& fields) const {
        std::string text = "gavel-change 1\0"s;
        for (const std::string& field : fields) text.append(field).push_back('\0');
        folder.write("f/.gavel-change/journal", text);
        folder.write("f/.gavel-change/0", "draft");
    }

    std::string stamp(const std::string& name) const { return journal::stamp_of(folder / name); }

    Scratch folder;
    Words warnings;
    Warn warn = [this](const std::string& message) { warnings.push_back(message); };
};

TEST_F(Change, LeavesNothingWithoutACommit) {
    FileChange(folder / "f/inner", warn).write("a/b", "1");
    EXPECT_THAT(list_folder(folder.path()), IsEmpty());
}

TEST_F(Change, RefusesOrKeepsADifferentFile) {
    write("marks.csv", "1", InTheWay::refuse);
    write("marks.csv", "1", InTheWay::refuse);
    EXPECT_THAT(names(), ElementsAre("marks.csv"));
    folder.write("f/marks.csv", "mine");
    EXPECT_THAT(error_of([&] { write("marks.csv", "3", InTheWay::refuse); }), HasSubstr("exists already"));
    EXPECT_THAT(warnings, IsEmpty());

    ::chmod((folder / "f/marks.csv").c_str(), 0600);
    write("marks.csv", "3", InTheWay::keep);
    write("marks.csv", "4", InTheWay::keep);
    EXPECT_THAT(names(), ElementsAre("marks.csv", "marks.kept.csv", "marks.kept2.csv"));
    EXPECT_EQ(folder.read("f/marks.kept.csv") + folder.read("f/marks.kept2.csv") + folder.read("f/marks.csv"),
              "mine34");
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("marks.kept.csv"), HasSubstr("marks.kept2.csv")));
    for (const char* const name : {"f/marks.csv", "f/marks.kept.csv"}) {
        EXPECT_EQ(fs::status(folder / name).permissions(), fs::perms::owner_read | fs::perms::owner_write);
    }
}

TEST_F(Change, KeepsAnEditMadeBeforeTheCommit) {
    write("a", "1", InTheWay::refuse);
    FileChange change(folder / "f", warn);
    change.write("a", "2", InTheWay::replace);
    folder.write("f/a", "mine");
    change.commit();
    EXPECT_EQ(folder.read("f/a") + folder.read("f/a.edited"), "2mine");
}

TEST_F(Change, KeepsASecondChangeOut) {
    const FileChange first(folder / "f", warn);
    EXPECT_THAT(error_of([&] { const FileChange second(folder / "f", warn, {.patience = {}}); }),
                HasSubstr("another gavel is writing here"));
    EXPECT_THAT(names(), ElementsAre(".gavel-change"));
}

TEST_F(Change, IsFinishedFromAboveOrBelow) {
    for (const char* const reader : {".", "f", "f/inner"}) {
        for (const char* const name : {"f/inner/replaced", "f/landed", "f/removed", "f/edited"})
            folder.write(name, "old");
        leave_journal({"inner/replaced", "0", stamp("f/inner/replaced"), "landed", "1", "", "removed", "",
                       stamp("f/removed"), "edited", "", "0 0.0"});
        finish_changes_under(folder / reader, warn);
        EXPECT_THAT(names(), ElementsAre("edited", "inner", "landed"));
        EXPECT_EQ(folder.read("f/inner/replaced"), "draft");
        EXPECT_THAT(std::exchange(warnings, {}), ElementsAre(HasSubstr("edited was to be"), HasSubstr("now finished")));
    }
}

TEST_F(Change, TrustsNoJournal) {
    folder.write("outside", "mine");
    folder.write("f/.git/config", "");
    fs::create_symlink("..", folder / "f/up");
    fs::create_symlink(".git", folder / "f/git");
    leave_journal({});
    fs::create_symlink("..", folder / "f/.gavel-change/1");
    const std::string there = stamp("outside");
    const std::vector<Words> journals{{"../outside", "0", there}, {folder / "outside", "", there},
                                      {"up/outside", "", there},  {"up/new/file", "0", ""},
                                      {"a", "../../outside", ""}, {"a", "1", "", "a/outside", "0", there},
                                      {".git/hook", "0", ""},     {"git/hook", "0", ""},
                                      {"a/.git", "0", ""},        {"a", "0"}};
    for (const Words& fields : journals) {
        leave_journal(fields);
        const Finished graded = run_gavel({"verify", folder / "f"});
        EXPECT_EQ(graded.status, 2) << fields[0];
        EXPECT_THAT(graded.err, HasSubstr("its change cannot be finished"));
        EXPECT_EQ(folder.read("outside") + folder.read("f/.gavel-change/0"), "minedraft");
    }
}

}  // namespace
}  // namespace gavel::test
