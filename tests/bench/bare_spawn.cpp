// bare_spawn LIST COMMAND...: runs the command once on each input file named in LIST, with posix_spawn and wait4 and
// nothing else. Its output is thrown away.

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <string>

int main(int argc, char** argv) {
    if (argc < 3) return 2;
    ::dup2(::open("/dev/null", O_WRONLY), STDOUT_FILENO);
    char* no_environment[] = {nullptr};
    std::ifstream list(argv[1]);
    for (std::string input; std::getline(list, input);) {
        ::close(STDIN_FILENO);
        pid_t pid = 0;
        int status = 0;
        rusage usage{};
        if (::open(input.c_str(), O_RDONLY) != STDIN_FILENO ||
            ::posix_spawn(&pid, argv[2], nullptr, nullptr, argv + 2, no_environment) != 0 ||
            ::wait4(pid, &status, 0, &usage) != pid || status != 0) {
            return 1;
        }
    }
    return 0;
}
