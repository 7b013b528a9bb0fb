// read_file PATH: prints the start of the file.
#include "bounded.h"

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    char text[256];
    const ssize_t size = read(open(argv[1], O_RDONLY), text, sizeof text);
    need(size > 0, argv[1]);
    fwrite(text, 1, (size_t)size, stdout);
    return 0;
}
