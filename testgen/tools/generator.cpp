#include "testgen/tools/generator.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {

Generator generator_of(const Problem& problem, const GeneratorCall& call) {
    return {own_program(problem, problem.root / call.program), call.arguments};
}

bool takes_a_seed(const Generator& generator) {
    return std::ranges::any_of(generator.arguments, [](const std::string& word) {
        return contains(word, "{seed}") || contains(word, "{index}");
    });
}

std::string call_text(const Generator& generator) {
    const std::string name = generator.source.path.filename();
    return generator.arguments.empty() ? name : name + ' ' + join(generator.arguments, " ");
}

Blob run_generator(Engine& engine, const Program& program, const Generator& generator, const Limits& limits,
                   const std::string& name) {
    RunRequest request = request_for(program, limits, generator.arguments);
    request.output_file = generator.output_file;
    const bool writes_files = !generator.output_file.empty();
    request.view.compiler = writes_files;  // for its room, as it writes a whole series of tests
    const RunResult run = engine.sandbox.run(request);
    if (run.succeeded() && !(writes_files && run.output.size() == Bytes{})) return run.output;
    throw JudgeError(fmt::format(
        "the generator {} {}", name.empty() ? generator.source.path.filename().string() : name,
        run.succeeded() ? "wrote no file " + in_quotes(generator.output_file) : describe_with_errors(run, limits)));
}

}  // namespace gavel
