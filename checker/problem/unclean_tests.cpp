#include "checker/problem/unclean_tests.h"

#include <fmt/core.h>

#include "checker/support/encoding.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// Empty for a clean file, and for one that cannot be read, which whoever needs it reports.
std::string_view blemish_of(const std::string& path) {
    try {
        const Blob file = Blob::open(path);
        if (clean_text(file).fd() == file.fd()) return "";
        const std::string start = file.head({3});
        if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) return "is in UTF-16";
        return start == "\xEF\xBB\xBF" ? "starts with a byte-order mark" : "has Windows line ends";
    } catch (const InputError&) {
        return "";
    }
}

}  // namespace

void warn_of_unclean_tests(const Problem& problem, const Warn& warn) {
    if (problem.rules.clean_test_files || problem.rules.raw_input) return;
    for (const Test& test : problem.tests) {
        throw_if_interrupted();
        for (const std::string* const file : {&test.input, &test.answer}) {
            const std::string_view blemish = blemish_of(*file);
            if (blemish.empty()) continue;
            return warn(fmt::format(
                "the {} of {} {}, which can fail a right program; --clean-input reads the tests as UTF-8 with LF, and "
                "--raw-input says that their bytes are meant",
                file == &test.input ? "input" : "answer", test.name, blemish));
        }
    }
}

}  // namespace gavel
