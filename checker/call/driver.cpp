#include "checker/call/driver.h"

#include <fmt/core.h>

#include "checker/call/defining_file.h"
#include "checker/support/error.h"

namespace gavel {

SourceFiles with_driver(const SourceFiles& source, const Signature& signature) {
    using Wrap = SourceFiles (*)(const SourceFiles&, const Signature&);
    static const std::pair<std::string_view, Wrap> drivers[] = {
        {"python3", with_python_driver}, {"pypy3", with_python_driver},
        {"cpp", with_cpp_driver},        {"c", with_c_driver},
        {"java", with_java_driver},      {"javascript", with_javascript_driver},
    };
    if (!signature.other_names.empty() && source.language != "python3" && source.language != "pypy3")
        throw InputError("several functions can be judged together only in Python");
    Words known;
    for (const auto& [language, wrap] : drivers) {
        known.emplace_back(language);
        if (language != source.language) continue;
        if (wrap != with_python_driver && wrap != with_javascript_driver) return wrap(source, signature);
        SourceFiles loaded = source;
        loaded.entry = defining_file(source, signature.name);
        return wrap(loaded, signature);
    }
    throw InputError(fmt::format("a function can be judged in {}, but not in {}", join(known, ", "), source.language));
}

}  // namespace gavel
