// remember PATH...: fails if one of the files exists, and makes each where it can.
#include "bounded.h"

int main(int argc, char** argv) {
    for (int at = 1; at < argc; ++at) {
        need(access(argv[at], F_OK) != 0, "an earlier run left a file");
        if (open(argv[at], O_WRONLY | O_CREAT, 0644) >= 0) puts(argv[at]);
    }
    return 0;
}
