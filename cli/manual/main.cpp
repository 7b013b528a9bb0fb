// Writes the manual page and the shell completions from the command table, into the folder that it is given.

#include <cstdio>

#include "checker/support/file.h"
#include "cli/manual/manual.h"

int main(int argc, char** argv) {
    try {
        const gavel::Path folder = argc == 2 ? argv[1] : ".";
        gavel::make_folder(folder);
        gavel::write_file(folder / "gavel.1", gavel::cli::manual_page());
        gavel::write_file(folder / "gavel.bash", gavel::cli::bash_completion());
        gavel::write_file(folder / "_gavel", gavel::cli::zsh_completion());
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
