#include "checker/cache/cache.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "checker/support/installation.h"
#include "cli/command.h"
#include "cli/console.h"

namespace gavel::cli {
namespace {

Exit run_cache(const Arguments& arguments) {
    const Bytes cap = cache_cap();
    const bool clears = !arguments.operands.empty();
    if (clears && arguments.operands[0] != "clear") {
        throw InputError(
            fmt::format("cache has no action {}; the only one is clear", in_quotes(arguments.operands[0])));
    }
    if (clears) clear_cache();
    const CacheUsage usage = cache_usage(warn);
    if (arguments.has("json")) {
        print_json({{"schema", 1},
                    {"path", cache_folder().string()},
                    {"builds", usage.builds},
                    {"builds_kib", usage.builds_size.kib()},
                    {"results", usage.results},
                    {"results_kib", usage.results_size.kib()},
                    {"files", usage.files},
                    {"files_kib", usage.files_size.kib()},
                    {"cap_kib", cap.kib()}});
    } else if (clears) {
        print(fmt::format("Cleared {}{}\n", printable_line(cache_folder().string()),
                          usage.builds > 0 ? ", but for " + plural(usage.builds, "build") + " in use" : ""));
    } else {
        print(printable_line(cache_folder().string()) + '\n' +
              format_table({{"builds", format_count(usage.builds), format_size(usage.builds_size)},
                            {"results", format_count(usage.results), format_size(usage.results_size)},
                            {"files", format_count(usage.files), format_size(usage.files_size)},
                            {"in all", "", format_size(usage.size()), "of at most " + format_size(cap)}},
                           "lrrl", "  "));
    }
    return Exit::passed;
}

}  // namespace

Command cache_command() {
    return {.name = "cache",
            .usages = {"[clear]"},
            .summary = "show or clear the compiled programs and stored results",
            .details =
                "The cache lies under XDG_CACHE_HOME, and is kept to 4 GiB by removing what was used longest ago. "
                "GAVEL_CACHE_SIZE sets another cap, such as 500MB. It is safe to clear while Gavel is running.",
            .examples = {"gavel cache", "gavel cache clear"},
            .most_operands = 1,
            .run = run_cache};
}

}  // namespace gavel::cli
