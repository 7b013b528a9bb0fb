// A stand-in for the few habits of testlib that a judge depends on: its exit codes, and its message on stderr.
#pragma once

#include <cstdio>
#include <cstdlib>

enum Status { ok = 0, wrong_answer = 1, wrong_format = 2, failure = 3 };

[[noreturn]] inline void finish(Status status, const char* message) {
    std::fprintf(stderr, "%s\n", message);
    std::exit(status);
}

inline long number_from(std::FILE* file, Status otherwise) {
    long number = 0;
    if (file == nullptr || std::fscanf(file, "%ld", &number) != 1) finish(otherwise, "expected a number");
    return number;
}
