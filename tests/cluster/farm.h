#pragma once

#include <fmt/core.h>

#include <csignal>
#include <list>
#include <nlohmann/json.hpp>

#include "cluster/connection.h"
#include "tests/harness/harness.h"

namespace gavel::test {

using nlohmann::json;

inline Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

inline std::size_t count_lines_with(const Process& process, std::string_view text) {
    const std::string log = process.err_so_far();
    return static_cast<std::size_t>(
        std::ranges::count_if(split(log, '\n'), [&](std::string_view line) { return contains(line, text); }));
}

inline bool logs(const Process& process, std::string_view text, std::size_t times = 1) {
    return eventually([&] { return count_lines_with(process, text) >= times; });
}

// What must not depend on where a submission ran.
inline json verdicts_in(const json& report) {
    json all = json::array();
    for (const json& submission : report.at("submissions")) {
        json tests = json::array();
        for (const json& test : submission["tests"]) tests.push_back({test["name"], test["verdict"]});
        all.push_back({submission["path"], submission["verdict"], submission["score"], submission["limits"],
                       submission["groups"], submission["compile_log"], tests});
    }
    return all;
}

// A real server on a free loopback port, and workers that each have a cache of their own.
class Farm : public ::testing::Test {
protected:
    void SetUp() override {
        if (run({server_program(), "--version"}).status != 0) GTEST_SKIP() << "nats-server is not installed";
    }

    static std::string server_program() {
        return fs::exists("/usr/sbin/nats-server") ? "/usr/sbin/nats-server" : "nats-server";
    }

    void start_server(const std::string& settings = "", bool jetstream = true) {
        const std::string store = fmt::format("jetstream {{ store_dir: \"{}\" }}\n", scratch / "store");
        const std::string config =
            fmt::format("listen: \"127.0.0.1:{}\"\n{}{}\n", port, jetstream ? store : "", settings);
        server.emplace(Words{server_program(), "-c", scratch.write("server.conf", config)});
        if (!logs(*server, "Server is ready")) throw std::runtime_error("no nats-server: " + server->err_so_far());
        const std::string log = server->err_so_far();
        const std::string_view mark = "client connections on 127.0.0.1:";
        port = std::stoi(log.substr(log.find(mark) + mark.size()));
    }

    std::string url() const { return fmt::format("nats://localhost:{}", port); }
    cluster::Access access() const { return {.server = cluster::parse_address(url())}; }
    Words streams() const { return cluster::Connection(access(), "test").streams(); }

    Launch home_of(const std::string& name, const Words& environment = {}) const {
        return {.folder = scratch.path(),
                .environment = environment + Words{"XDG_CACHE_HOME=" + scratch / (name + "-cache"),
                                                   "XDG_CONFIG_HOME=" + scratch / (name + "-config")}};
    }

    Process& start_worker(const std::string& name, Words flags = {}, const Words& environment = {}) {
        if (std::ranges::find(flags, "--languages") == flags.end()) flags = flags + Words{"--languages", "c,python3"};
        if (!host_offers("full")) flags = Words{"--isolation", strongest_isolation()} + flags;
        Process& worker =
            workers.emplace_back(gavel_argv(Words{"worker", "--queue", url(), "--name", name, "-j", "1"} + flags),
                                 home_of(name, environment));
        eventually([&] { return count_lines_with(worker, "is ready") + count_lines_with(worker, "error") > 0; });
        if (count_lines_with(worker, "is ready") == 0) throw std::runtime_error("no worker: " + worker.err_so_far());
        return worker;
    }

    void start_two_workers() {
        start_server();
        start_worker("ann");
        start_worker("bob");
    }

    Words queued(const Words& arguments) const { return gavel_argv(arguments + Words{"--json", "--queue", url()}); }
    Finished remote(const Words& arguments, const Words& environment = {}) const {
        return run(queued(arguments), home_of("client", environment));
    }
    Finished local(const Words& arguments) const { return run_gavel(arguments + Words{"--json"}, home_of("client")); }

    // Test N has the input N and the answer 2N.
    void write_doubling_tests(int count, const std::string& folder = "tests") const {
        for (int test = 1; test <= count; ++test) {
            scratch.write(fmt::format("{}/{}.in", folder, test), fmt::format("{}\n", test));
            scratch.write(fmt::format("{}/{}.ans", folder, test), fmt::format("{}\n", 2 * test));
        }
    }

    // A C program that reads `n`, does `body`, and prints 2n.
    std::string write_doubler(const std::string& name, const std::string& body = "") const {
        scratch.write(name,
                      fmt::format("#include <stdio.h>\n#include <stdlib.h>\n#include <time.h>\n#include <unistd.h>\n"
                                  "int main(void) {{ long n = 0; if (scanf(\"%ld\", &n) != 1) return 9;\n"
                                  "{} /* {} */\nprintf(\"%ld\\n\", 2 * n); }}\n",
                                  body, name));
        return name;
    }

    Scratch scratch;
    int port = -1;  // lets the server choose
    std::optional<Process> server;
    std::list<Process> workers;
};

}  // namespace gavel::test
