// Preloaded into gavel, this counts its changes to the files under FAULT_FOLDER, and lets the one numbered FAULT_AT
// (from 1) meet the FAULT: "kill" ends the process there, and "full" leaves no room on the disk from there on.
// At a normal end the count goes to standard error.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))

enum Room { needs_none, needs_a_name, needs_blocks };

static const char* folder;
static long fault_at;
static int kills;
static atomic_long changes;

__attribute__((constructor)) static void start(void) {
    fault_at = atol(getenv("FAULT_AT"));
    kills = strcmp(getenv("FAULT"), "kill") == 0;
    folder = getenv("FAULT_FOLDER");
    unsetenv("LD_PRELOAD");
}

__attribute__((destructor)) static void end(void) {
    fprintf(stderr, "changes: %ld\n", atomic_load(&changes));
}

// `path` is as openat() takes it.
static int is_watched(int base, const char* path) {
    char link[64];
    char place[PATH_MAX] = "";
    if (folder == NULL) return 0;
    if (*path != '/') {
        snprintf(link, sizeof link, base == AT_FDCWD ? "/proc/self/cwd" : "/proc/self/fd/%d", base);
        if (readlink(link, place, sizeof place - 1) < 0) return 0;
        path = place;
    }
    return strncmp(path, folder, strlen(folder)) == 0;
}

// A folder has room for most new names even on a full disk, so only the first is refused.
static int fails(int base, const char* path, enum Room room) {
    if (!is_watched(base, path)) return 0;
    const long number = ++changes;
    if (fault_at == 0 || number < fault_at) return 0;
    if (kills) raise(SIGKILL);
    if (room == needs_none || (room == needs_a_name && number > fault_at)) return 0;
    errno = ENOSPC;
    return 1;
}

int open(const char* path, int flags, ...) {
    mode_t mode = 0;
    if ((flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE) {
        va_list rest;
        va_start(rest, flags);
        mode = va_arg(rest, mode_t);
        va_end(rest);
    }
    return (flags & O_CREAT) != 0 && fails(AT_FDCWD, path, needs_a_name) ? -1 : REAL(open)(path, flags, mode);
}

ssize_t write(int fd, const void* bytes, size_t size) {
    return fails(fd, "", needs_blocks) ? -1 : REAL(write)(fd, bytes, size);
}

int mkdir(const char* path, mode_t mode) {
    return fails(AT_FDCWD, path, needs_blocks) ? -1 : REAL(mkdir)(path, mode);
}

int rename(const char* from, const char* to) {
    return fails(AT_FDCWD, to, access(to, F_OK) == 0 ? needs_none : needs_a_name) ? -1 : REAL(rename)(from, to);
}

int renameat2(int from_base, const char* from, int to_base, const char* to, unsigned flags) {
    return fails(to_base, to, needs_a_name) ? -1 : REAL(renameat2)(from_base, from, to_base, to, flags);
}

int unlink(const char* path) {
    return fails(AT_FDCWD, path, needs_none) ? -1 : REAL(unlink)(path);
}

int unlinkat(int base, const char* path, int flags) {
    return fails(base, path, needs_none) ? -1 : REAL(unlinkat)(base, path, flags);
}

int remove(const char* path) {
    return fails(AT_FDCWD, path, needs_none) ? -1 : REAL(remove)(path);
}
