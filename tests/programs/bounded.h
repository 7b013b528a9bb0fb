// Every program here misbehaves in one way. Each ends by itself, so that it is harmless if the sandbox fails.
#pragma once

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { longest_life_seconds = 30, mebibyte = 1 << 20 };

__attribute__((constructor)) static void bound_life(void) {
    alarm(longest_life_seconds);
}

// Ends the program with status 1 if what it tried was refused.
static inline void need(int worked, const char* what) {
    if (worked) return;
    perror(what);
    exit(1);
}

static inline long number(const char* text, long most) {
    const long value = strtol(text, NULL, 10);
    return value < most ? value : most;
}

static inline double cpu_milliseconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static inline void burn(long milliseconds) {
    while (cpu_milliseconds(CLOCK_THREAD_CPUTIME_ID) < (double)milliseconds) {
        for (volatile int turn = 0; turn < 20000; turn = turn + 1) {
        }
    }
}

static inline void touch(volatile char* block, long size) {
    for (long at = 0; at < size; at += 1024) block[at] = 1;
}
