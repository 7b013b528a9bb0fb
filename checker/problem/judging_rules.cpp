#include "checker/problem/judging_rules.h"

#include <algorithm>

#include "checker/support/encoding.h"

namespace gavel {

Signature signature_of(const FunctionRules& function) {
    Signature signature = parse_signature(function.signature);
    signature.prelude = function.prelude;
    return signature;
}

std::string read_prelude(const Path& file) {
    return clean_text(read_file(file, mebibytes(1)));
}

Limits with_room_for_sanitizers(Limits limits) {
    limits.cpu *= 10;
    limits.memory = limits.memory * 2 + mebibytes(512);
    return limits;
}

Limits limits_for(const JudgingRules& rules, std::string_view language) {
    Limits limits = rules.limits;
    if (const auto found = rules.allowances.find(language); found != rules.allowances.end()) {
        limits.cpu = found->second.time.value_or(limits.cpu);
        limits.memory = found->second.memory.value_or(limits.memory);
    }
    limits.cpu = std::max<Duration>(scaled(limits.cpu, rules.time_scale), std::chrono::milliseconds(1));
    return rules.sanitize && is_c_or_cpp(language) ? with_room_for_sanitizers(limits) : limits;
}

}  // namespace gavel
