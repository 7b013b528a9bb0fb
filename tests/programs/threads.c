// threads COUNT: keeps that many threads alive at once.
#include "bounded.h"

#include <pthread.h>

static void* rest(void* unused) {
    sleep(longest_life_seconds);
    return unused;
}

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    pthread_t thread;
    for (long left = number(argv[1], 200); left > 0; --left)
        need(pthread_create(&thread, NULL, rest, NULL) == 0, "thread");
    usleep(400000);
    return 0;
}
