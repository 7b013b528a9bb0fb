#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <set>

#include "checker/problem/archive.h"
#include "tests/checker/submissions/discovering.h"

namespace gavel::test {
namespace {

enum class Naming : std::uint8_t {
    folders,
    zips,
    canvas,
    anonymous,
    moodle,
    flat_moodle,
    blackboard,
    brightspace,
    pattern,
    lookalike
};
constexpr std::size_t naming_count = 10;

struct Work {
    std::size_t programs = 0;
    std::vector<std::pair<std::string, std::string>> files;
};

// Each file ends with a line that says whose it is, so that what is read for a program can be traced.
const std::vector<Work> kinds_of_work{
    {1, {{"sol.py", "print(input())\n"}}},
    {1, {{"main.c", "int main() {}\n"}, {"report.pdf", ""}, {"unused.h", ""}}},
    {1, {{"main.cpp", "#include \"util.h\"\nint main() {}\n"}, {"util.h", ""}}},
    {1, {{"main.cpp", "#include \"util.h\"\nint main() {}\n"}, {"util.h", ""}, {"util.cpp", ""}}},
    {1, {{"run.py", "import util\n"}, {"util.py", "print(input())\n"}}},
    {1, {{"Main.java", "class Main { Util u; void main() {} }\n"}, {"Util.java", "class Util {}\n"}}},
    {2, {{"v1.c", "int main() {}\n"}, {"v2.c", "int main() {}\n"}}},
    {0, {{"essay.docx", ""}}},
    {0, {{"work.zip", ""}}}};

struct Layout {
    std::map<std::string, std::size_t> owner_of_file;  // by the path that the user knows
    std::vector<std::size_t> programs;                 // of each owner
};

class Layouts : public Discover {
protected:
    std::size_t pick(std::size_t count) { return random() % count; }

    // Namesakes are common here, and the numbers tell them apart.
    std::string path_of(Naming naming, std::size_t owner, const std::string& name, const std::string& file) {
        const std::size_t id = 100 + owner;
        const bool late = owner % 4 == 3;
        switch (naming) {
            case Naming::folders:
            case Naming::zips:
                return fmt::format("{}{}{}/{}", name, id, naming == Naming::zips ? ".zip" : "", file);
            case Naming::canvas:
                return fmt::format("{}_{}{}_{}_{}", name, late ? "LATE_" : "", id, ++file_id, file);
            case Naming::anonymous:
                return fmt::format("{}anon_xY{}_{}_{}", late ? "LATE_" : "", id, ++file_id, file);
            case Naming::moodle:
                return fmt::format("{} X_{}_assignsubmission_file/{}", name, id, file);
            case Naming::flat_moodle:
                return fmt::format("{} X_{}_assignsubmission_file_{}", name, id, file);
            case Naming::blackboard:
                return fmt::format("Hw_1_{}_{}_attempt_2024-01-31-10-00-00{}", name, id,
                                   file == "receipt" ? ".txt" : '_' + file);
            case Naming::brightspace:
                return fmt::format("{}-7 - {} X - Jan 5, 2025 901 AM - {}", id, name, file);
            case Naming::pattern:
                return fmt::format("{}{} - {}", name, id, file);
            case Naming::lookalike:
                return fmt::format("cs_101_2024{}_{}.py", id, name);
        }
        return {};
    }

    Layout write_class(Naming naming, const std::string& root) {
        const Words names{"ann", "bob", "josé", "학생"};
        Layout layout;
        const std::size_t owners = 3 + pick(5);
        for (std::size_t owner = 0; owner < owners; ++owner) {
            // The first two have different names and one program each, or the class is too small to be told for one.
            const std::string& name = names[owner < 2 ? owner : pick(names.size())];
            const std::size_t kinds = naming == Naming::lookalike ? 1 : owner < 2 ? 6 : kinds_of_work.size();
            Work work = kinds_of_work[pick(kinds)];
            const bool has_folders = naming == Naming::folders || naming == Naming::zips || naming == Naming::moodle;
            if (has_folders && pick(3) == 0) work.files.emplace_back("node_modules/tool/index.js", "");
            if (has_folders && pick(3) == 0) work.files.emplace_back(".DS_Store", "");
            if (naming == Naming::blackboard) work.files.emplace_back("receipt", "");
            const std::string inner = has_folders && pick(2) == 0 ? "hw/" : "";
            std::optional<ZipWriter> writer;
            for (const auto& [file, text] : work.files) {
                const std::string path = root + '/' + path_of(naming, owner, name, inner + file);
                const std::string content = fmt::format("{}owner {};", text, owner);
                if (naming == Naming::zips) {
                    make_folder(scratch / root);
                    if (!writer) writer.emplace(scratch / path.substr(0, path.find(".zip") + 4));
                    writer->add(inner + file, Blob::open(scratch.write("entry", content)));
                } else {
                    scratch.write(path, content);
                }
                layout.owner_of_file[scratch / replace_all(path, "/tool/index.js", "")] = owner;
            }
            if (writer) writer->commit();
            layout.programs.push_back(work.programs);
        }
        return layout;
    }

    void check(const Layout& layout, const Discovery& found) const {
        Words seen;
        std::map<std::string, std::set<std::size_t>> owners_of_page;
        std::map<std::size_t, std::set<std::string>> pages_of_owner;
        std::vector<std::size_t> programs(layout.programs.size());
        const auto note = [&](const std::string& file, const std::string& page) {
            seen.push_back(file);
            const auto owner = layout.owner_of_file.find(file);
            if (page.empty() || owner == layout.owner_of_file.end()) return;
            owners_of_page[page].insert(owner->second);
            pages_of_owner[owner->second].insert(page);
        };
        for (const Submission& submission : found.submissions) {
            for (const std::string& file : submission.files) note(file, submission.student);
            const std::size_t owner = layout.owner_of_file.at(submission.files.at(0));
            ++programs[owner];
            const SourceFiles source = read_source(submission.source, languages);
            EXPECT_GE(source.files.size(), submission.files.size()) << submission.path;
            for (const NamedFile& file : source.files) {
                EXPECT_THAT(file.content, HasSubstr(fmt::format("owner {};", owner))) << submission.path;
                EXPECT_THAT(file.name, Not(HasSubstr("node_modules")));
            }
        }
        for (const Skipped& file : found.skipped) note(file.path, file.student);
        Words written;
        for (const auto& file : layout.owner_of_file) written.push_back(file.first);
        std::ranges::sort(seen);
        EXPECT_EQ(seen, written);
        EXPECT_EQ(programs, layout.programs);
        for (const auto& page : owners_of_page) EXPECT_EQ(page.second.size(), 1) << page.first;
        for (std::size_t owner = 0; owner < programs.size(); ++owner) {
            // Two programs may be kept apart, as two people's.
            const std::set<std::string>& pages = pages_of_owner[owner];
            ASSERT_FALSE(pages.empty()) << owner;
            EXPECT_LE(pages.size(), std::max<std::size_t>(programs[owner], 1)) << owner;
            EXPECT_EQ(std::ranges::count(found.absent_students, *pages.begin()), programs[owner] == 0 ? 1 : 0) << owner;
        }
    }

    std::mt19937 random{0};
    unsigned file_id = 500'000;
};

TEST_F(Layouts, EachFileIsGradedOrListedOnceAndNoPageHoldsTwoOwners) {
    for (unsigned seed = 0; seed < 20 * naming_count && !HasFailure(); ++seed) {
        SCOPED_TRACE(fmt::format("seed {}", seed));
        random.seed(seed);
        const auto naming = static_cast<Naming>(seed % naming_count);
        options.students = naming == Naming::pattern ? std::optional<std::string>("^(.+?) - ") : std::nullopt;
        fs::remove_all(scratch / "class");
        const Layout layout = write_class(naming, pick(2) == 0 ? "class" : "class/hw_1");
        check(layout, find());
    }
}

}  // namespace
}  // namespace gavel::test
