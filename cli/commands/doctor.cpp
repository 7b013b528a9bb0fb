#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "checker/language/diagnosis.h"
#include "checker/support/installation.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

constexpr double noticeable_noise = 0.15;

Words advice_for(const std::string& shortfall, const Diagnosis& diagnosis) {
    Words advice;
    if (!shortfall.empty()) advice.push_back(shortfall);
    if (diagnosis.timing_noise > noticeable_noise) {
        advice.emplace_back(
            "Timing is noisy, so a solution near the limit can fall on either side. Close busy programs, stay on mains "
            "power, and grade with -j1 or a --time-scale above 1.");
    }
    if (diagnosis.stack_ceiling) {
        advice.push_back(
            fmt::format("This shell caps the stack at {}, so deep recursion crashes before the memory limit. Start "
                        "Gavel from a shell "
                        "where \"ulimit -Hs\" prints unlimited.",
                        format_size(*diagnosis.stack_ceiling)));
    }
    return advice;
}

void print_diagnosis_json(Isolation level, const Diagnosis& diagnosis, const Words& advice) {
    Json languages = Json::array();
    for (const LanguageStatus& status : diagnosis.languages) {
        languages.push_back({{"name", status.language->name},
                             {"available", status.trouble.empty()},
                             {"tool", status.tool.empty() ? Json() : Json(status.tool.string())},
                             {"message", status.trouble}});
    }
    print_json({{"schema", 1},
                {"version", version()},
                {"isolation", to_string(level)},
                {"languages", languages},
                {"timing_noise", diagnosis.timing_noise},
                {"cache", cache_folder().string()},
                {"advice", advice}});
}

void print_diagnosis(Isolation level, const Diagnosis& diagnosis, const Words& advice) {
    const bool noisy = diagnosis.timing_noise > noticeable_noise;
    print(format_table(
        {{"Version", std::string(version())},
         {"Isolation", styled(to_string(level), level == Isolation::full ? Style::good : Style::caution)},
         {"Timing noise",
          styled(fmt::format("{:.1f}%", 100 * diagnosis.timing_noise), noisy ? Style::caution : Style::good) +
              " (spread of the CPU time of one fixed task)"},
         {"Cache", printable_line(cache_folder().native())}},
        "ll"));
    std::vector<Words> rows;
    for (const LanguageStatus& status : diagnosis.languages) {
        const bool works = status.trouble.empty();
        rows.push_back({printable_line(status.language->name), printable_line(join(status.language->extensions, " ")),
                        works ? styled("works", Style::good) : styled("no", Style::caution),
                        printable_line(works ? status.tool.string() : status.trouble)});
    }
    print("\nLanguages\n" + format_table(rows, "llll", "  "));
    for (const std::string& line : advice) print('\n' + printable(line) + '\n');
}

Exit run_doctor(const Arguments& arguments) {
    std::unique_ptr<Engine> engine;
    std::string shortfall;
    try {
        engine = std::make_unique<Engine>(sandbox_from(arguments), warn);
        shortfall = engine->sandbox.shortfall();
    } catch (const NoIsolation& refusal) {
        // The programs that are tried here are our own.
        engine = std::make_unique<Engine>(SandboxOptions{Isolation::none}, warn);
        shortfall = std::string("Gavel refuses to run programs, as ") + refusal.what();
    }
    ProgressLine progress;
    const Diagnosis diagnosis = diagnose(*engine, jobs_from(arguments), [&](std::size_t done) {
        progress.events().progress({Stage::checking, done, engine->languages.all().size(), "each language"});
    });
    const auto show = arguments.has("json") ? print_diagnosis_json : print_diagnosis;
    show(engine->sandbox.isolation(), diagnosis, advice_for(shortfall, diagnosis));
    return Exit::passed;
}

}  // namespace

Command doctor_command() {
    return {.name = "doctor",
            .usages = {""},
            .summary = "show what this host offers, and how to get what it lacks",
            .details =
                "Probes the isolation level, builds and runs an empty program in each language, and measures how "
                "much CPU times vary.",
            .examples = {"gavel doctor"},
            .flags = engine_flags(),
            .run = run_doctor};
}

}  // namespace gavel::cli
