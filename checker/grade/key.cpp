#include "checker/grade/key.h"

#include "checker/cache/store.h"
#include "checker/sandbox/bundle.h"
#include "checker/support/hash.h"

namespace gavel {
namespace {

// A folder counts by what it holds, and a program by its build.
struct ByContent {
    Engine* engine = nullptr;

    std::string of(const std::same_as<Path> auto& folder) const {
        return folder.empty() ? "" : content_hash(pack_folder(folder));
    }
    std::string of(const std::same_as<Source> auto& tool) const { return engine->build_tool(tool, "checker").key; }
};

template <typename Value>
std::string hash_fields(const Value& value, Engine* engine = nullptr) {
    Encoder<ByContent> encoder{{engine}};
    encoder.add(value);
    return Hasher().add(encoder.bytes).hex();
}

}  // namespace

std::string key_of(const JudgingRules& rules, Engine& engine) {
    return hash_fields(rules, &engine);
}

std::string key_of(const Limits& limits) {
    return hash_fields(limits);
}

std::string key_of(const TestOptions& options) {
    return hash_fields(options);
}

std::string hash_of_options(const TestOptions& options) {
    TestOptions seen = options;
    seen.validator_arguments.clear();
    seen.notes.clear();
    return key_of(seen);
}

CaseHashes hashes_of(const Case& test) {
    return {content_hash(test.input), test.answered ? content_hash(test.answer) : "",
            test.options ? hash_of_options(*test.options) : ""};
}

}  // namespace gavel
