#include "testgen/plan/missing_tests.h"

#include <fmt/core.h>

#include "checker/cache/cache.h"
#include "checker/support/parallel.h"
#include "testgen/plan/keys.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"

namespace gavel {
namespace {

void make_file(const Path& path, Store& store, const ContentKey& key, const std::function<Blob()>& make) {
    if (const auto known = store.find(key); known && take_from_cache(*known, path)) return;
    const Blob content = make();
    const std::string hash = content_hash(content);
    content.save(path);
    keep_in_cache(hash, path);
    store.save(key, hash);
}

}  // namespace

Blob make_missing_input(Engine& engine, const Problem& problem, std::size_t test) {
    const Generator& generator = problem.missing_inputs.at(test);
    return in_context(problem.tests[test].name, [&] {
        return run_generator(engine, engine.build_tool(generator.source, "generator"), generator, making_limits,
                             in_quotes(call_text(generator)));
    });
}

void make_missing_tests(Engine& engine, Problem& problem, unsigned jobs, Store& store, const OnPart& on_test) {
    const Path folder = problem.temporary.emplace_back(std::make_shared<TempFolder>())->path();
    // Built first, so that no two threads compile the same generator.
    std::map<std::size_t, std::string> calls;
    for (const auto& [test, generator] : problem.missing_inputs) calls[test] = generator_key(engine, generator);
    std::optional<AnswerMaker> answers;
    if (problem.answers_missing) answers.emplace(engine, problem, reference_solution(problem), nullptr, making_limits);
    const std::string rules = answers ? key_of_answering(engine, problem) : "";
    parallel_for(jobs, problem.tests.size(), [&](std::size_t index) {
        on_test(index, problem.tests.size());
        Test& test = problem.tests[index];
        if (calls.contains(index)) {
            test.input = folder / fmt::format("{}.in", index);
            make_file(test.input, store, store_key<std::string>("missing input", calls.at(index)),
                      [&] { return make_missing_input(engine, problem, index); });
        }
        if (!answers || !test.answer.empty()) return;
        const Blob input = open_case(problem.rules, test).input;
        test.answer = folder / fmt::format("{}.ans", index);
        make_file(test.answer, store, answer_key(rules, *answers, problem, *test.options, content_hash(input)),
                  [&] { return in_context(test.name, [&] { return answers->solve(input, test.options); }).answer; });
    });
}

}  // namespace gavel
