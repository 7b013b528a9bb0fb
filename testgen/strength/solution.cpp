#include "testgen/strength/solution.h"

#include <algorithm>

namespace gavel::strength {
namespace {

// Of several, the largest that is its own, which is where the mistakes would be.
std::size_t main_file_of(const SourceFiles& source, const std::string& shown, const Languages& languages) {
    const auto weight = [&](const NamedFile& file) -> std::size_t {
        if (Path(shown).filename() == file.name) return SIZE_MAX;
        return languages.of_file(file.name) != nullptr ? file.content.size() : 0;
    };
    return static_cast<std::size_t>(std::ranges::max_element(source.files, {}, weight) - source.files.begin());
}

}  // namespace

Solution::Solution(Engine& engine, const JudgingRules& rules, std::string shown, Role its_role, SourceFiles source,
                   Program built)
    : name(std::move(shown)),
      role(its_role),
      program(std::move(built)),
      limits(limits_for(rules, program.language)),
      engine_(engine),
      rules_(rules),
      source_(std::move(source)),
      file_(main_file_of(source_, name, engine.languages)),
      path_(Path(name).has_extension() ? name : name + '/' + source_.files[file_].name) {
    const std::optional<Syntax> syntax = syntax_of(source_.language);
    if (!syntax || *syntax > Syntax::python || text().size() > largest_mutated_source.count) return;
    tokens_.emplace(*syntax, text());
    sites_ = sites_of(*tokens_);
    mutations_ = mutations_of(*tokens_, sites_);
    coverage_.resize(sites_.size());
}

std::optional<Program> Solution::build(std::size_t mutation) const {
    SourceFiles mutant = source_;
    mutant.files[file_].content = edited(text(), mutations_[mutation].edits);
    return engine_.builder.build(mutant, rules_.compile_limits).program;
}

const Program* Solution::probed() {
    const std::lock_guard lock(mutex_);
    if (!probes_ && !sites_.empty()) {
        constexpr int most_compiles = 6;
        probes_.emplace(*tokens_, sites_, mutations_);
        for (int compile = 0; compile < most_compiles; ++compile) {
            Build build = engine_.builder.build(probes_->write(source_, file_), rules_.compile_limits);
            probed_ = std::move(build.program);
            if (probed_ || !probes_->leave_out_blamed(build.log, source_.files[file_].name)) break;
        }
    }
    return probed_ ? &*probed_ : nullptr;
}

std::optional<Program> Solution::switched_to(std::size_t mutation) {
    if (probed() == nullptr || !probes_->holds(mutation)) return std::nullopt;
    return probes_->switched_to(*probed_, mutation);
}

bool Solution::note_coverage(const Trace& trace) {
    const std::lock_guard lock(mutex_);
    bool is_new = false;
    for (std::size_t site = 0; site < std::min(trace.counts.size(), coverage_.size()); ++site) {
        const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned char>(trace.counts[site]) % 64U;
        is_new |= (coverage_[site] & bit) == 0;
        coverage_[site] |= bit;
    }
    return is_new;
}

}  // namespace gavel::strength
