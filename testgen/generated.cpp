#include "testgen/generated.h"

#include <fmt/core.h>

#include <algorithm>

namespace gavel {
namespace {

std::string call_text(const std::string& name, const Words& arguments) {
    return arguments.empty() ? name : name + ' ' + join(arguments, " ");
}

}  // namespace

Generator Generator::of(const Problem& problem, const GeneratorCall& call) {
    return {own_program(problem, problem.root / call.program), call.arguments};
}

bool Generator::varies() const {
    return std::ranges::any_of(
        arguments, [](const std::string& word) { return contains(word, "{seed}") || contains(word, "{index}"); });
}

GeneratedCases::GeneratedCases(const CaseTools& tools, const std::vector<Generator>& generators,
                               std::uint64_t first_seed, std::shared_ptr<const TestOptions> options)
    : tools_(tools), first_seed_(first_seed) {
    if (options) like_.options = std::move(options);
    for (const Generator& generator : generators) {
        generators_.push_back({tools.engine.build_tool(generator.source, "generator"), generator.source.path.filename(),
                               generator.arguments});
    }
}

Words GeneratedCases::arguments_of(std::uint64_t number) const {
    Words arguments = generators_[class_of(number)].arguments;
    for (std::string& word : arguments) {
        word = replace_all(word, "{seed}", std::to_string(first_seed_ + number));
        word = replace_all(word, "{index}", std::to_string(number / generators_.size() + 1));
    }
    return arguments;
}

std::string GeneratedCases::origin(std::uint64_t number) const {
    return call_text(generators_[class_of(number)].name, arguments_of(number));
}

Words GeneratedCases::classes() const {
    Words names;
    for (const Built& generator : generators_) names.push_back(call_text(generator.name, generator.arguments));
    return names;
}

Blob GeneratedCases::input(std::uint64_t number) const {
    const Built& generator = generators_[class_of(number)];
    const RunResult run =
        tools_.engine.sandbox.run(request_for(generator.program, tools_.limits, arguments_of(number)));
    if (run.succeeded()) return run.output;
    throw JudgeError(fmt::format("the generator {} {}", generator.name, describe_with_errors(run, tools_.limits)));
}

Case GeneratedCases::complete(const Blob& input) const {
    if (const auto reason = tools_.validators.reject(input, &like_)) {
        throw JudgeError("the generator made an invalid input: " + *reason);
    }
    return tools_.oracle.solve(input, like_.options);
}

Case GeneratedCases::make(std::uint64_t number) const {
    return in_context(fmt::format("seed {} ({})", first_seed_ + number, origin(number)),
                      [&] { return complete(input(number)); });
}

}  // namespace gavel
