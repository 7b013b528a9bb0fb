// A flag that was released stays. Add the new ones here with each release.
#include <algorithm>

#include "cli/command_table.h"
#include "tests/harness/harness.h"

namespace gavel::test {
namespace {

TEST(ReleasedFlags, EveryCommandStillTakesItsOwn) {
    const std::string levels = " --isolation=full --isolation=restricted --isolation=none";
    const std::string engine = " -j1 --jobs=1 --cold-start" + levels;
    const std::string sizes = " --time-limit=1 --memory-limit=1 --output-limit=1 --time-scale=1";
    const std::string limits = sizes + " --processes=1";
    const std::string checker =
        " --checker=x --checker-protocol=testlib --checker-protocol=kattis --compare=x --clean-input --raw-input";
    const std::string submission = " --language=c --compile-flags=x";
    const std::string solving = limits + checker + submission + engine + " --interactor=x --sanitize --explain";
    const std::string spec = " --spec=x --where=x";
    const std::string search = spec + " --gen=x --ref=x --validator=x --cases=1 --duration=1 --seed=1 --save=x";
    const std::string shrinking = " --shrink-time=1 --no-shrink --tool-time-limit=1";
    const std::string server =
        " --queue=x --queue-token-file=x --queue-user=x --queue-password-file=x --queue-creds=x --queue-ca=x"
        " --queue-cert=x --queue-key=x --queue-allow-anonymous";
    const std::string queue = server + " --queue-wait=1 --queue-lease=1";
    const std::pair<std::string, std::string> released[] = {
        {"grade",
         "--all -v --verbose --no-cache --list --students=x --names-encoding=x --tests=x --csv=x --junit=x --html=x"
         " --feedback=x" +
             solving + queue},
        {"stress", "--exhaustive --restart --keep-going --worst=time --worst=memory --add --replay=x" + search +
                       shrinking + solving + queue},
        {"watch", "--listen=1 --all --no-stress --tests=x" + search + shrinking + solving},
        {"strengthen", "--add --mutants=1 --html=x" + search + limits + checker + submission + engine},
        {"gen", "--seed=1 --count=1 --out=x --ref=x --check --no-cache --tests=x" + spec + engine},
        {"infer", ""},
        {"verify", "--strict --all --window --no-cache --tests=x" + limits + checker + engine},
        {"validate", "--spec=x --group=x" + engine},
        {"solve", "--moves --cold-start" + levels},
        {"run", limits + submission + engine},
        {"compare", "--compare=x"},
        {"new", "--title=x --checker --interactive --subtasks" + engine},
        {"export", "--out=x --format=legacy --format=2025-09" + sizes + checker + engine},
        {"doctor", engine},
        {"cache", ""},
        {"worker", "--name=x --languages=c" + server + engine}};
    for (const auto& [name, flags] : released) {
        const auto found = std::ranges::find(cli::command_table(), name, &cli::Command::name);
        ASSERT_NE(found, cli::command_table().end()) << name;
        const cli::Command& command = *found;
        for (const std::string& flag : split_words(flags + " --json --help -h")) {
            Words words(command.least_operands, "x");
            words.push_back(flag);
            EXPECT_EQ(error_of([&] { cli::parse_arguments(command, words); }), "") << name << ' ' << flag;
        }
    }
}

TEST(ReleasedFlags, SolveTakesAnIsolationLevel) {
    EXPECT_EQ(run_gavel({"solve", "puzzle", "--isolation", "full"}, {.input = "1 2 3 4 5 6 7 0 8"}).out, "1\n");
}

}  // namespace
}  // namespace gavel::test
