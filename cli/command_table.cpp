#include "cli/command_table.h"

namespace gavel::cli {

// Each is defined in its own file under commands/.
[[gnu::weak]] Command grade_command();
[[gnu::weak]] Command stress_command();
[[gnu::weak]] Command gen_command();
[[gnu::weak]] Command verify_command();
[[gnu::weak]] Command solve_command();
[[gnu::weak]] Command run_command();
[[gnu::weak]] Command compare_command();
[[gnu::weak]] Command new_command();
[[gnu::weak]] Command export_command();
[[gnu::weak]] Command doctor_command();
[[gnu::weak]] Command cache_command();
[[gnu::weak]] Command worker_command();

const std::vector<Command>& command_table() {
    static const std::vector<Command> table = [] {
        std::vector<Command> commands;
        for (const auto make :
             {grade_command, stress_command, gen_command, verify_command, solve_command, run_command, compare_command,
              new_command, export_command, doctor_command, cache_command, worker_command}) {
            if (make == nullptr) continue;
            Command command = make();
            command.flags = command.flags + Flags{{"json", "", "print one JSON document on standard output"},
                                                  {"help", "", "show this help", 'h'}};
            commands.push_back(std::move(command));
        }
        return commands;
    }();
    return table;
}

}  // namespace gavel::cli
