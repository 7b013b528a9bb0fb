#include "testgen/plan/missing_tests.h"

#include <fmt/core.h>

#include "checker/cache/memo.h"
#include "checker/support/installation.h"
#include "checker/support/parallel.h"
#include "testgen/plan/keys.h"
#include "testgen/tools/answer_maker.h"
#include "testgen/tools/generator.h"

namespace gavel {

namespace {

// A made file is kept among the builds, so that it is removed as they are when the cache is full.
Path kept_file(const std::string& hash) {
    return cache_folder("builds") / ("test-" + hash) / "content";
}

bool link_kept_file(const std::string& hash, const Path& path) {
    std::error_code error;
    fs::create_hard_link(kept_file(hash), path, error);
    if (error) return false;
    fs::last_write_time(kept_file(hash).parent_path(), fs::file_time_type::clock::now(), error);
    return content_hash(Blob::open(path)) == hash;
}

void make_file(const Path& path, Memo* memo, const Words& key, const std::function<Blob()>& make) {
    const auto known = memo != nullptr ? memo->find(key) : std::nullopt;
    if (known && link_kept_file(known->text, path)) return;
    const Blob content = make();
    content.save(path);
    if (memo == nullptr) return;
    const std::string hash = content_hash(content);
    // If this fails, the file is only made again.
    std::error_code ignored;
    fs::remove(kept_file(hash), ignored);
    fs::create_directory(kept_file(hash).parent_path(), ignored);
    fs::create_hard_link(path, kept_file(hash), ignored);
    memo->save(key, hash);
}

}  // namespace

Blob make_missing_input(Engine& engine, const Problem& problem, std::size_t test) {
    const Generator& generator = problem.missing_inputs.at(test);
    return in_context(problem.tests[test].name, [&] {
        return run_generator(engine, engine.build_tool(generator.source, "generator"), generator, making_limits,
                             in_quotes(call_text(generator)));
    });
}

void make_missing_tests(Engine& engine, Problem& problem, unsigned jobs, Memo* memo, const OnPart& on_test) {
    const Path folder = problem.temporary.emplace_back(std::make_shared<TempFolder>())->path();
    // Built first, so that no two threads compile the same generator.
    std::map<std::size_t, std::string> calls;
    for (const auto& [test, generator] : problem.missing_inputs) calls[test] = generator_key(engine, generator);
    std::optional<AnswerMaker> answers;
    if (problem.answers_missing) answers.emplace(engine, problem, reference_solution(problem), nullptr, making_limits);
    const std::string rules = answers ? key_of_answering(engine, problem) : "";
    parallel_for(jobs, problem.tests.size(), [&](std::size_t index) {
        if (on_test) on_test(index, problem.tests.size());
        Test& test = problem.tests[index];
        if (calls.contains(index)) {
            test.input = folder / fmt::format("{}.in", index);
            make_file(test.input, memo, {"missing input", calls.at(index)},
                      [&] { return make_missing_input(engine, problem, index); });
        }
        if (!answers || !test.answer.empty()) return;
        const Blob input = open_case(problem.rules, test).input;
        test.answer = folder / fmt::format("{}.ans", index);
        const Words key =
            memo != nullptr ? answer_key(rules, *answers, problem, *test.options, content_hash(input)) : Words{};
        make_file(test.answer, memo, key,
                  [&] { return in_context(test.name, [&] { return answers->solve(input, test.options); }).answer; });
    });
}

}  // namespace gavel
