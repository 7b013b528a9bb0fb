#include "checker/cache/result_codec.h"

#include <cmath>

#include "checker/cache/codec.h"

namespace gavel {

std::string encode_result(TestResult result) {
    result.full_message.clear();
    return encode(result);
}

TestResult decode_result(std::string_view bytes) {
    auto result = decode<TestResult>(bytes);
    const bool is_finite = std::isfinite(result.score.value_or(0)) && std::isfinite(result.multiplier.value_or(0));
    if (result.verdict > Verdict::JE || !is_finite) Decoder<>::refuse();
    return result;
}

}  // namespace gavel
