#include "testgen/inputs/shrink_by_text.h"

#include "testgen/shrink/shrink_text.h"

namespace gavel {

void shrink_by_text(Shrinker& shrinker, const InputValidators& validators) {
    shrinker.try_next_inputs(validators.is_complete() ? 32 : 400);
    if (!validators.is_complete()) return;
    shrinker.wants_halves_only();
    const auto offer = [&](const Words& texts) {
        return shrinker.first_failing(texts.size(), [&](std::size_t at) { return Blob::of(texts[at]); });
    };
    const Blob input = shrinker.smallest();
    if (input.size() > largest_shrunk_text ||
        !shrink_text(input.text(), {offer, [&] { return shrinker.has_time(); }})) {
        shrinker.warn("the input is too large to be shrunk piece by piece; try a generator of smaller ones");
    }
}

}  // namespace gavel
