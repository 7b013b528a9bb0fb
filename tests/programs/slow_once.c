// slow_once MS FILE: uses that much CPU time unless the file exists, and makes the file.
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc == 3, "usage");
    if (open(argv[2], O_CREAT | O_EXCL | O_WRONLY, 0644) >= 0) burn(number(argv[1], 5000));
    return 0;
}
