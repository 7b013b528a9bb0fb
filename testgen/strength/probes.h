#pragma once

#include <map>

#include "checker/language/program.h"
#include "checker/language/source.h"
#include "checker/support/fields.h"
#include "testgen/strength/mutations.h"

// One build that holds most mutants of a solution, each switched on by the environment, and that tells which of its
// sites a run reached. It spares a compile for each mutant, but it only picks suspects: a proof uses a normal build.
namespace gavel::strength {

// What a run of such a build did.
struct Trace {
    std::string counts;  // a letter for each site, by the number of digits in its count; empty if nothing is known
    std::string path;    // a hash of the exact counts

    bool misses(std::optional<std::size_t> site) const { return site && *site < counts.size() && counts[*site] == '0'; }
};

GAVEL_FIELDS(Trace, counts, path)

class ProbedSource {
public:
    // These must outlive it.
    ProbedSource(const SourceTokens& tokens, const std::vector<Site>& sites, const std::vector<Mutation>& mutations);

    // `source` with its `file` rewritten, and with whatever else that needs.
    SourceFiles write(SourceFiles source, std::size_t file);
    // Leaves out what the compiler's log blames in the last text that was written. False if that is nothing.
    bool leave_out_blamed(std::string_view log, const std::string& file_name);

    std::optional<Program> switched_to(Program program, std::size_t mutation) const;
    Trace trace_in(std::string_view errors) const;

private:
    struct Owner {
        std::size_t site = 0;
        std::optional<std::size_t> mutation;
    };

    void write_site(std::size_t index, std::string& text);

    const SourceTokens& tokens_;
    const std::vector<Site>& sites_;
    const std::vector<Mutation>& mutations_;
    std::map<std::size_t, std::vector<std::size_t>> choices_;  // by watched site: the mutations that it can switch to
    std::map<std::size_t, Owner> owners_;                      // by the offset where each piece of the text starts
    std::string text_;                                         // the last that was written
};

}  // namespace gavel::strength
