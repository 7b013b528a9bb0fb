// damage_file PATH: tries each way to change the file. Succeeds if it could write to it.
#include "bounded.h"

#include <sys/stat.h>

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    chmod(argv[1], 0777);
    if (truncate(argv[1], 1) != 0) close(open(argv[1], O_RDONLY | O_TRUNC));
    need(write(open(argv[1], O_WRONLY | O_CREAT, 0644), "damaged", 7) == 7, argv[1]);
    return 0;
}
