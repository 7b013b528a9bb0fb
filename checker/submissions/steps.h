#pragma once

#include "checker/submissions/discover.h"
#include "checker/submissions/found.h"

// The steps of find_submissions(), in their order.
namespace gavel {

// Looks at every file under the operands, which become the children of the result.
// Archives are unpacked into `discovery.unpacked`, and names that are not UTF-8 are noted among its doubts.
// With `any_file`, an operand is a program whatever its name. Throws InputError for one that cannot be read.
Found walk_operands(const Words& operands, bool any_file, const Languages& languages, const DiscoveryOptions& options,
                    Discovery& discovery);

// The path of that name in `discovery.unpacked`, which is made by the first call.
Path scratch_path(Discovery& discovery, const std::string& name);

// Gives an owner to each folder whose name says whose it is, and gathers each owner's loose files as `uploads` under
// their original names. `students` is as in DiscoveryOptions. Returns doubts. Throws InputError for a bad pattern.
Words assign_owners(Found& operands, const std::optional<std::string>& students);

// Makes clutter of what a tool wrote or runs, such as setup.py, or sum.js beside sum.ts.
void set_aside_tool_files(Found& operands);

// Makes clutter of the unit tests under the operands, such as test_main.py beside main.py, so that no program starts
// at one or is built with one.
void set_aside_unit_tests(Found& operands);

// Gives each folder its `holder`, and makes data of the sources that give way to their student's program in another
// language, as plot.R does to main.py. `package` is as for choose_programs(). Returns doubts.
Words set_aside_side_files(Found& operands, const std::string& problem, const Path& package);

// As plot.R, gen.py and analysis/a.R have. The path counts from below the folder.
bool has_name_of_a_side_job(const Found& file, const Found& folder);

// As main.c, hw2 and src have.
bool has_name_of_a_task(const Found& found, const std::string& problem);

struct ChosenProgram {
    const Found* found = nullptr;    // a file, or the folder that is the program
    const Found* main = nullptr;     // of a folder, if it is known
    const Found* student = nullptr;  // what has the owner, or else the program itself
};

struct Leftover {
    const Found* found = nullptr;
    const Found* student = nullptr;  // null if it is nobody's
};

struct Choice {
    std::vector<ChosenProgram> programs;
    std::vector<Leftover> leftovers;  // with every header that is outside a program's folder
    Words doubts;
};

// Decides which files make programs, and what stands for each student.
// `package` is the root of the Kattis package that they are for, if there is one.
Choice choose_programs(const Found& operands, const Path& package);

// With `one_owner`, less proof is needed that files are one program.
std::size_t count_programs_in(const Found& found, bool one_owner);

// The files under a folder, without going into archives, which lie elsewhere on the disk, or into what has an owner.
std::vector<const Found*> files_under(const Found& folder);

struct StudentName {
    std::string name;
    std::string identity;  // as in Submission
};

// A name for each of these, which two share only if they have one owner. What has no owner goes by its path, from
// below the folder that all share down to the first part that is its alone.
std::vector<StudentName> name_students(const std::vector<const Found*>& students);

// What a student with no classmates goes by: the nearest folder around the program, up to the operand, whose name is
// not that of a task or a class. With no such folder it is the program, unless that has a task's name such as main.c.
const Found& namesake_of_lone(const Found& student, const Found& operands, const std::string& problem);

}  // namespace gavel
