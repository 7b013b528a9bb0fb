#include <fmt/core.h>

#include <algorithm>

#include "checker/call/driver.h"
#include "checker/language/lexer.h"

namespace gavel {
namespace embedded {
extern const std::string_view javascript_driver;
}  // namespace embedded

SourceFiles with_javascript_driver(const SourceFiles& source, const Signature& signature) {
    const auto entry = std::ranges::find(source.files, source.entry, &NamedFile::name);
    std::string text = entry != source.files.end() ? entry->content : "";
    if (text.starts_with("#!")) text.replace(0, 2, "//");

    const SourceTokens tokens(Syntax::javascript, text);
    bool is_module = source.entry.ends_with(".mjs");
    for (std::size_t at = 0; at < tokens.size(); at = tokens.skip(at)) {
        is_module = is_module ||
                    (tokens[at].is_any({"import", "export"}) && !tokens[at - 1].is(".") && !tokens[at + 1].is("("));
    }
    // The copy hands out its own scope before it runs. That is on its first line, so every line keeps its number.
    const std::string copy = Path(source.entry).replace_filename(is_module ? "gavel_call.mjs" : "gavel_call.cjs");
    const std::string hook = fmt::format("{}globalThis.gavelSees(gavelName => eval(gavelName));",
                                         tokens[0].is_any({"'use strict'", "\"use strict\""}) ? "'use strict';" : "");

    SourceFiles wrapped = source;
    wrapped.files.push_back({copy, hook + text});
    wrapped.files.push_back({"gavel_driver.cjs", std::string(embedded::javascript_driver)});
    wrapped.files.push_back(
        {"gavel_call.txt", join({signature.name, source.entry, copy, to_string(signature.result)}, "\n")});
    // `node --check` reads only the first file that it is given, which must be the submission.
    wrapped.flags.push_back("./" + source.entry);
    wrapped.entry = "gavel_driver.cjs";
    return wrapped;
}

}  // namespace gavel
