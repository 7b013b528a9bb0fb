#include <fmt/core.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "checker/language/diagnosis.h"
#include "checker/support/installation.h"
#include "cli/command.h"
#include "cli/console.h"
#include "cli/doctor/isolation_step.h"
#include "cli/doctor/next_steps.h"
#include "cli/shared_flags.h"

namespace gavel::cli {
namespace {

std::string describe_system() {
    std::ostringstream text;
    text << std::ifstream("/etc/os-release").rdbuf();
    return text.str();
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
    const bool noisy = is_noisy(diagnosis);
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
    if (!advice.empty()) print("\nWhat to do next\n");
    for (const std::string& step : advice) print("\n  " + replace_all(printable(step), "\n", "\n  ") + '\n');
}

Exit print_apparmor_profile(const Arguments& arguments) {
    const std::string profile = apparmor_profile(fs::canonical(helper_executable()));
    if (arguments.has("json")) {
        print_json({{"schema", 1}, {"profile", profile}});
    } else {
        print(profile);
    }
    return Exit::passed;
}

// The sandbox ends each message about its level by pointing here.
constexpr std::string_view pointer = " \"gavel doctor\"";

std::string with_step(const std::string& message) {
    return message.substr(0, message.find(pointer)) + '\n' + step_to_full_isolation();
}

std::unique_ptr<Engine> start_engine(const SandboxOptions& options, Words& advice) {
    const auto warn_of_the_rest = [](const std::string& message) {
        if (!contains(message, pointer)) warn(message);
    };
    try {
        auto engine = std::make_unique<Engine>(options, warn_of_the_rest);
        if (const std::string& shortfall = engine->sandbox.shortfall(); !shortfall.empty()) {
            advice.push_back(with_step("Programs run with restricted isolation, because " + shortfall));
        } else if (engine->sandbox.isolation() != Isolation::full) {
            advice.emplace_back(
                "--isolation or GAVEL_ISOLATION asks for less than full isolation. Leave it out to get the best "
                "level.");
        }
        return engine;
    } catch (const NoIsolation& refusal) {
        advice.push_back(with_step(std::string("Gavel refuses to run programs, as ") + refusal.what()));
        return std::make_unique<Engine>(SandboxOptions{Isolation::none},
                                        warn);  // the programs that are tried are our own
    } catch (const JudgeError& refusal) {
        if (!contains(refusal.what(), pointer)) throw;
        throw JudgeError(with_step(refusal.what()));
    }
}

Exit run_doctor(const Arguments& arguments) {
    if (arguments.has("apparmor-profile")) return print_apparmor_profile(arguments);
    const SandboxOptions options = sandbox_from(arguments);
    Words advice;
    const std::unique_ptr<Engine> engine = start_engine(options, advice);
    const bool runs_programs = options.isolation || engine->sandbox.isolation() != Isolation::none;
    ProgressLine progress;
    const Diagnosis diagnosis = diagnose(*engine, jobs_from(arguments), [&](std::size_t done) {
        progress.events().progress({Stage::checking, done, engine->languages.all().size(), "each language"});
    });
    for (const Words& steps : {steps_to_languages(diagnosis, describe_system(), ::geteuid() == 0),
                               steps_for_the_shell(diagnosis), runs_programs ? first_command(diagnosis) : Words()}) {
        advice.insert(advice.end(), steps.begin(), steps.end());
    }
    const auto show = arguments.has("json") ? print_diagnosis_json : print_diagnosis;
    show(engine->sandbox.isolation(), diagnosis, advice);
    return Exit::passed;
}

}  // namespace

Command doctor_command() {
    return {.name = "doctor",
            .usages = {""},
            .summary = "show what this host offers, and how to get what it lacks",
            .details =
                "Probes the isolation level, builds and runs an empty program in each language, and measures how "
                "much CPU times vary. It ends with what to do next: the packages to install, and the step to full "
                "isolation.",
            .examples = {"gavel doctor"},
            .flags = Flags{{"apparmor-profile", "",
                            "only print the profile that gives this copy full isolation on Ubuntu"}} +
                     engine_flags(),
            .run = run_doctor};
}

}  // namespace gavel::cli
