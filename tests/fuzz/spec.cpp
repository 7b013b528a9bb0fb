#include <algorithm>

#include "checker/support/error.h"
#include "testgen/spec/random_chooser.h"
#include "testgen/spec/reader.h"
#include "tests/fuzz/fuzz.h"

// A spec, then a null byte and an input.
void gavel::fuzz::try_input(std::string_view bytes) {
    const std::size_t end = std::min(bytes.find('\0'), bytes.size());
    try {
        const spec::Spec parsed = spec::parse_spec(std::string(bytes.substr(0, end)), "fuzz.spec");
        spec::Record record;
        spec::read_input(parsed, bytes.substr(std::min(end + 1, bytes.size())), &record);
        const auto give_up = [](std::string_view) { throw spec::BrokenRule("the time that a fuzzer has"); };
        require(!spec::read_input(parsed, spec::draw_input(parsed, {.size_cap = 8}, Random(0, bytes), {give_up})),
                "an input that is made is valid");
    } catch (const InputError&) {
    } catch (const spec::BrokenRule&) {
    }
}
