// fill_folder FOLDER: writes 96 files of 1 MiB there, and holds them for a moment.
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc == 2 && chdir(argv[1]) == 0, "chdir");
    static char block[mebibyte];
    for (int count = 0; count < 96; ++count) {
        char name[32];
        snprintf(name, sizeof name, "filler-%d", count);
        const int file = open(name, O_WRONLY | O_CREAT, 0644);
        need(write(file, block, sizeof block) == sizeof block, name);
        close(file);
    }
    usleep(400000);
    return 0;
}
