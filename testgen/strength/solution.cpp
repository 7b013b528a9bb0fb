#include "testgen/strength/solution.h"

#include <algorithm>

#include "checker/grade/build_submission.h"

namespace gavel::strength {
namespace {

// Of several, the largest that is its own, which is where the mistakes would be.
std::size_t main_file_of(const SourceFiles& source, const std::string& shown, const Runner& runner) {
    const auto weight = [&](const NamedFile& file) -> std::size_t {
        if (Path(shown).filename() == file.name) return SIZE_MAX;
        return runner.engine().languages.of_file(file.name) != nullptr ? file.content.size() : 0;
    };
    return static_cast<std::size_t>(std::ranges::max_element(source.files, {}, weight) - source.files.begin());
}

}  // namespace

Solution::Solution(const Runner& runner, std::string shown, Role its_role, SourceFiles source, Program built)
    : name(std::move(shown)),
      path(Path(name).has_extension() ? name : name + '/' + source.files[main_file_of(source, name, runner)].name),
      role(its_role),
      program(std::move(built)),
      limits(limits_for(runner.problem().rules, program.language)),
      runner_(runner),
      source_(std::move(source)),
      file_(main_file_of(source_, name, runner)) {
    const std::optional<Syntax> syntax = syntax_of(source_.language);
    if (!syntax || *syntax > Syntax::python || text().size() > kibibytes(128).count) return;
    tokens_.emplace(*syntax, text());
    sites_ = sites_of(*tokens_);
    mutations_ = mutations_of(*tokens_, sites_);
}

Build Solution::compile(const SourceFiles& source) const {
    JudgingRules rules = runner_.problem().rules;
    rules.code_limit.reset();  // probes make it longer
    return build_submission(runner_.engine(), rules, source);
}

std::optional<Program> Solution::build(std::size_t mutation) const {
    SourceFiles mutant = source_;
    mutant.files[file_].content = edited(text(), mutations_[mutation].edits);
    return compile(mutant).program;
}

const Program* Solution::probed() {
    const std::lock_guard lock(mutex_);
    if (!probes_ && !sites_.empty()) {
        constexpr int most_compiles = 6;
        probes_.emplace(*tokens_, sites_, mutations_);
        for (int attempt = 0; attempt < most_compiles; ++attempt) {
            Build build = compile(probes_->write(source_, file_));
            probed_ = std::move(build.program);
            if (probed_ || !probes_->leave_out_blamed(build.log, source_.files[file_].name)) break;
        }
    }
    return probed_ ? &*probed_ : nullptr;
}

std::optional<Baseline> Solution::run_probed(const Case& test) {
    if (probed() == nullptr) return std::nullopt;
    std::string errors;
    const TestResult result = runner_.judge().judge(*probed(), limits, test, nullptr, &errors);
    return result.verdict == Verdict::AC ? std::optional(Baseline{result.cpu, trace_in(errors), true}) : std::nullopt;
}

std::optional<Program> Solution::switched_to(std::size_t mutation) {
    return mutations_[mutation].can_switch && probed() != nullptr ? probes_->switched_to(*probed_, mutation)
                                                                  : std::nullopt;
}

}  // namespace gavel::strength
