#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "testgen/generated.h"

namespace gavel {

struct PlanOptions {
    std::optional<std::uint64_t> seed;   // in place of that in gavel.yaml
    std::optional<std::uint64_t> count;  // this many cases in place of the plan
    bool flat = false;                   // leave out the groups' folders
};

// The cases that gavel.yaml asks for, ready to be made. Threads share one. The engine and the problem must outlive it.
class Plan {
public:
    // Builds the programs and proves the reference. Throws InputError and JudgeError.
    Plan(Engine& engine, const Problem& problem, const PlanOptions& options);

    std::uint64_t seed() const { return seed_; }
    std::size_t size() const { return cases_.size(); }
    // The path of its files without their extension: "07-small", "group1/07-small".
    const std::string& name(std::size_t index) const { return cases_[index].name; }
    // A valid input with an answer that has been checked. Throws JudgeError, naming the case.
    Case make(std::size_t index) const;

private:
    struct Planned {
        std::string name;
        const CaseSource* source;
        std::uint64_t number;
    };

    std::vector<const CaseSource*> make_sources(const std::vector<Ranks>& drawn);
    void add(const PlanStep& step, const CaseSource* source, std::uint64_t number, std::uint64_t total);
    void follow_plan();
    void rotate_boards(std::uint64_t count);
    void rotate_generators(std::uint64_t count);

    Engine& engine_;
    const Problem& problem_;
    std::uint64_t seed_;
    bool flat_;
    std::shared_ptr<const Boards> boards_;
    Judge judge_;
    InputValidators validators_;
    Oracle oracle_;
    std::vector<std::unique_ptr<CaseSource>> sources_;
    std::vector<Planned> cases_;
};

}  // namespace gavel
