#pragma once

#include <vector>

#include "checker/grade/validation.h"
#include "testgen/oracle.h"

namespace gavel {

struct Generator {
    Source source;
    Words arguments{"{seed}"};

    static Generator of(const Problem& problem, const GeneratorCall& call);
    // Whether its arguments change from case to case.
    bool varies() const;
};

// What makes a case of an input. All of it must outlive the sources that use it.
struct CaseTools {
    Engine& engine;
    const InputValidators& validators;
    const Oracle& oracle;
    Limits limits;
};

// Generators take turns, and the case's number added to `first_seed` is their seed.
class GeneratedCases : public CaseSource {
public:
    // Throws JudgeError if a generator does not compile.
    GeneratedCases(const CaseTools& tools, const std::vector<Generator>& generators, std::uint64_t first_seed,
                   std::shared_ptr<const TestOptions> options);

    Case make(std::uint64_t number) const override;
    std::string origin(std::uint64_t number) const override;
    Words classes() const override;
    std::size_t class_of(std::uint64_t number) const override { return number % generators_.size(); }

    // The two halves of make(). Each throws JudgeError, the second also if the input is invalid.
    Blob input(std::uint64_t number) const;
    Case complete(const Blob& input) const;

private:
    struct Built {
        Program program;
        std::string name;
        Words arguments;
    };

    Words arguments_of(std::uint64_t number) const;

    CaseTools tools_;
    std::vector<Built> generators_;
    std::uint64_t first_seed_;
    Test like_;  // has the options of every case
};

}  // namespace gavel
