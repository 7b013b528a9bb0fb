#include "testgen/plan/keys.h"

#include "checker/grade/key.h"

namespace gavel {

ContentKey answer_key(const std::string& rules, const AnswerMaker& maker, const Problem& problem, TestOptions options,
                      const std::string& input_hash) {
    if (!problem.rules.converses()) options.checker_arguments.clear();
    return store_key<std::string>("answer", rules, problem.settings.reference, maker.key(), hash_of_options(options),
                                  input_hash);
}

std::string key_of_answering(Engine& engine, const Problem& problem) {
    return Judge(engine, without_checkers(problem.rules)).key({}, {});
}

std::string generator_key(Engine& engine, const Generator& generator) {
    return encode(engine.build_tool(generator.source, "generator").key, generator.arguments, generator.output_file);
}

StoreKey<bool> validity_key(const InputValidators& validators, const Test& test, const std::string& input_hash) {
    return store_key<bool>("valid", validators.key(test), input_hash);
}

}  // namespace gavel
