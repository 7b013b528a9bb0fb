#include "testgen/plan/keys.h"

#include "checker/grade/cached_judge.h"
#include "checker/support/hash.h"

namespace gavel {

Words answer_key(const std::string& rules, const AnswerMaker& maker, const Problem& problem, TestOptions options,
                 const std::string& input_hash) {
    if (!problem.rules.converses()) options.checker_arguments.clear();
    return {"answer", rules, problem.settings.reference, maker.key(), hash_of_options(options), input_hash};
}

std::string key_of_answering(Engine& engine, const Problem& problem) {
    return Judge(engine, without_checkers(problem.rules)).key({}, {});
}

std::string generator_key(Engine& engine, const Generator& generator) {
    const std::string build = engine.build_tool(generator.source, "generator").key;
    return Hasher().add(build).add(generator.arguments).add(generator.output_file).hex();
}

Words validity_key(const InputValidators& validators, const Test& test, const std::string& input_hash) {
    return {"valid", validators.key(test), input_hash};
}

}  // namespace gavel
