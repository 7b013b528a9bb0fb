#pragma once

#include <optional>
#include <string>
#include <vector>

#include "checker/problem/problem.h"

// Which tests a plan has, and what they are called. Nothing here runs a program.
namespace gavel {

struct PlannedTest {
    // The path of its files within the folder of tests, with no extension: "small/07-tree", "../sample/01-easy".
    std::string name;
    std::size_t step = 0;
    std::uint64_t number = 0;             // among the step's cases
    bool lacks_only_answer = false;       // its input was written by hand, under this very name
    const Test* written_whole = nullptr;  // by hand; it has no step, and is listed only for its copies
    Words copies;                         // its names in the groups that include it
};

bool has_a_plan(const Problem& problem);
// Where the problem keeps its secret tests.
Path folder_of_tests(const Problem& problem);
// What the problem calls the test that has this name in that folder: "secret/small/07-tree".
std::string test_name_for(const Problem& problem, const std::string& name);
// "07-tree"
std::string numbered(std::uint64_t number, std::uint64_t total, const std::string& name);

// The names of a test's copies in the groups that include its own. Throws InputError.
Words copies_of(const Problem& problem, const std::string& name);

// These throw InputError. `flat` leaves out the folders, and the copies with them.
std::vector<PlannedTest> follow_steps(const Problem& problem, bool flat);
// `count` secret tests, from the steps that can vary, in turn.
std::vector<PlannedTest> rotate_steps(const Problem& problem, std::uint64_t count, bool flat);

}  // namespace gavel
