#include "workflow/verify/contest.h"

namespace gavel {

std::vector<ContestProblem> verify_contest(const std::vector<Path>& problems, const VerifyOptions& options,
                                           const Events& events,
                                           const std::function<void(const ContestProblem&)>& done) {
    std::vector<ContestProblem> contest;
    for (const Path& path : problems) {
        const std::string name = path.filename();
        const std::string prefix = name + ": ";
        const Events named{[&](const std::string& message) { events.warn(prefix + message); },
                           [&](ProgressEvent event) {
                               event.detail.insert(0, prefix);
                               events.progress(event);
                           }};
        VerifyOptions own = options;
        own.on.problem = path;
        ContestProblem& problem = contest.emplace_back(ContestProblem{path});
        try {
            problem.verification = verify(own, named);
        } catch (const InputError& error) {
            problem.error = error.what();
        } catch (const JudgeError& error) {
            problem.error = error.what();
            problem.judge_fault = true;
        }
        done(problem);
    }
    return contest;
}

}  // namespace gavel
