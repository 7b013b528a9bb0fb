// burn MS THREADS: each thread uses that much CPU time. Prints its own total.
#include "bounded.h"

#include <pthread.h>
#include <sys/resource.h>

static long each;

static void* work(void* unused) {
    burn(each);
    return unused;
}

int main(int argc, char** argv) {
    need(argc >= 3, "usage");
    each = number(argv[1], 20000);
    pthread_t threads[8];
    const long count = number(argv[2], 8);
    for (long at = 0; at < count; ++at) need(pthread_create(&threads[at], NULL, work, NULL) == 0, "thread");
    for (long at = 0; at < count; ++at) pthread_join(threads[at], NULL);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%ld\n", (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000 +
                        (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000);
    return 0;
}
