#pragma once

#include <map>
#include <string>
#include <vector>

#include "checker/grade/batch/results.h"
#include "cli/console.h"

// What a feedback page says of a submission before any detail. It comes back raw, and quotes no test.
namespace gavel::cli {

// The names that students see. A secret test goes by its number among the secret ones, as its own name may give its
// answer away. So does a group that holds one.
class PublicNames {
public:
    explicit PublicNames(const Problem& problem);

    std::string of(std::size_t test) const;  // "sample/1", "secret test 44"
    // "sample/1 and secret tests 2 to 5, 9", for tests in their order.
    std::string of(const std::vector<std::size_t>& tests) const;
    std::string of_group(const std::string& name) const;  // "sample", "group 2"
    std::vector<GroupResult> of(std::vector<GroupResult> groups) const;

private:
    const Problem& problem_;
    std::vector<std::size_t> numbers_;
    std::vector<bool> holds_secret_;  // by group
    std::map<std::string, std::size_t> group_numbers_;
};

// Each way in which tests were failed or points were lost: a `headline`, and its `meaning`.
Json shortfalls_of(const BatchResult& batch, const SubmissionResult& submission, const PublicNames& names);

}  // namespace gavel::cli
