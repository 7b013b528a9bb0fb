#pragma once

#include <string>

#include "checker/cache/store.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/validators.h"

// What each step of making a test rests on. Those that build a program throw JudgeError.
namespace gavel {

using ContentKey = StoreKey<std::string>;  // of a file's content_hash()

// Its build and its arguments.
std::string generator_key(Engine& engine, const Generator& generator);
StoreKey<bool> validity_key(const InputValidators& validators, const Test& test, const std::string& input_hash);
// The rules that bear on an answer. The checker and the time limit do not.
std::string key_of_answering(Engine& engine, const Problem& problem);
// `rules` is from key_of_answering().
ContentKey answer_key(const std::string& rules, const AnswerMaker& maker, const Problem& problem, TestOptions options,
                      const std::string& input_hash);

}  // namespace gavel
