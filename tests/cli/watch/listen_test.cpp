#include <netinet/in.h>
#include <sys/socket.h>

#include <fstream>

#include "checker/support/events.h"
#include "checker/support/file_change.h"
#include "tests/cli/watch/watching.h"

namespace gavel::test {
namespace {

// Every post goes to the port of the watch that the test has started.
class Listening : public Watching {
protected:
    static constexpr const char* usual_headers = "Host: localhost\r\nContent-Type: application/json\r\n";

    void listen(const std::string& solution = "sol.sh") {
        start({solution, "--json", "--listen", "0"});
        ASSERT_TRUE(eventually([&] { return contains(watch->err_so_far(), ".\n"); }));
        take_port_from(watch->err_so_far());
    }

    void take_port_from(const std::string& text) {
        port = static_cast<std::uint16_t>(std::stoi(text.substr(text.find("on port ") + 8)));
    }

    Fd connect() const {
        Fd socket(::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0));
        const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
        EXPECT_EQ(::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
        return socket;
    }

    std::string send(const std::string& request) const {
        const Fd socket = connect();
        ::send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL);
        return Blob::drain(socket.get(), "the reply").text();
    }

    std::string post(const std::string& body, const std::string& headers = usual_headers) const {
        return send(fmt::format("POST / HTTP/1.1\r\n{}Content-Length: {}\r\n\r\n{}", headers, body.size(), body));
    }

    static std::string problem(const std::string& name, const nlohmann::json& changes = nlohmann::json::object()) {
        nlohmann::json sent = nlohmann::json::parse(R"({
            "group": "Round 1", "url": "https://judge.example/1", "interactive": false, "memoryLimit": 64,
            "timeLimit": 3500, "tests": [{"input": "3 2\n", "output": "5\n"}, {"input": "1 1", "output": "2"}],
            "testType": "single", "input": {"type": "stdin"}, "output": {"type": "stdout"},
            "languages": {"java": {"mainClass": "Main", "taskClass": "Sum"}}, "batch": {"id": "one", "size": 1}})");
        sent["name"] = name;
        sent.merge_patch(changes);
        return sent.dump();
    }

    Words entries(const std::string& folder = "") const {
        Words names;
        for (const Path& path : list_folder(scratch / folder)) names.push_back(path.filename());
        return names;
    }

    std::uint16_t port = 0;
};

const auto accepted = HasSubstr("HTTP/1.1 200");

TEST_F(Listening, AProblemBecomesAFolderThatIsWatchedAndThatGradeReads) {
    save(right);
    listen();
    const Fd silent = connect();
    const std::string from_extension = std::string(usual_headers) + "Origin: moz-extension://0123\r\n";
    ASSERT_THAT(post(problem("A. Two Numbers"), from_extension), accepted);
    const auto run = next_run({{"problem", "A-Two-Numbers"}});
    EXPECT_EQ(run["result"], "passed");
    EXPECT_EQ(tests_of(run), (Words{"sample-1", "sample-2"}));
    EXPECT_EQ(scratch.read("A-Two-Numbers/gavel.yaml"),
              "# A. Two Numbers\n# https://judge.example/1\nversion: 1\ntime_limit: 3500ms\nmemory_limit: 64MiB\n");

    const Finished graded = run_gavel({"grade", "A-Two-Numbers", "sol.sh"}, {.folder = scratch.path()});
    EXPECT_EQ(graded.status, 0) << graded;
    EXPECT_THAT(graded.out, HasSubstr("2 tests, time limit 3.5 s, memory limit 64 MiB,"));
}

TEST_F(Listening, AProblemMayNameItsFilesOrBeInteractive) {
    write_file(scratch / "sol.sh", "#!/bin/sh\nread a b <sum.in\necho $((a + b)) >sum.out\n");
    listen();
    ASSERT_THAT(post(problem("Files", {{"input", {{"type", "file"}, {"fileName", "sum.in"}}},
                                       {"output", {{"type", "file"}, {"fileName", "sum.out"}}}})),
                accepted);
    EXPECT_EQ(next_run({{"problem", "Files"}})["result"], "passed");
    ASSERT_THAT(post(problem("Guess", {{"interactive", true}, {"batch", {{"id", "two"}}}})), accepted);
    EXPECT_EQ(next_run({{"problem", "Guess"}})["result"], "incomplete");
    EXPECT_EQ(entries("Guess"), (Words{"dialogue-1.txt", "dialogue-2.txt", "gavel.yaml"}));
}

TEST_F(Listening, AProblemWhoseInputIsDownloadedUsesTheStandardStreams) {
    save(right);
    listen();
    ASSERT_THAT(post(problem("Cup", {{"input", {{"type", "regex"}, {"pattern", "cup_.*input[.]txt"}}},
                                     {"output", {{"type", "file"}, {"fileName", "cup_output.txt"}}}})),
                accepted);
    EXPECT_EQ(next_run({{"problem", "Cup"}})["result"], "passed");
}

TEST_F(Listening, OfAContestTheSolutionGetsTheProblemThatItIsNamedFor) {
    start_on_terminal({"b.sh", "--listen", "0"});
    ASSERT_TRUE(shows("is done"));
    take_port_from(screen());
    for (const char* const name : {"A. First", "B. Second", "C. Third"}) ASSERT_THAT(post(problem(name)), accepted);
    ASSERT_TRUE(shows("Received C. Third"));
    save(right, "b.sh");
    ASSERT_TRUE(shows("passed 2 samples"));
    EXPECT_THAT(screen(), HasSubstr("b.sh on B-Second"));
    press("n");
    ASSERT_TRUE(shows("b.sh on C-Third"));

    save(right, "a.sh");
    start({"a.sh", "--json"});
    EXPECT_EQ(next_run()["problem"], "A-First");
}

TEST_F(Listening, NoFileOfTheUsersIsReplaced) {
    save(right);
    scratch.write("Sum/sample-1.in", "mine\n");
    listen();
    ASSERT_THAT(post(problem("Sum")), accepted);
    EXPECT_EQ(entries("Sum"), Words{"sample-1.in"});
    scratch.write("Sum-2/sample-1.ans", "edited\n");
    const std::string settings = replace_all(scratch.read("Sum-2/gavel.yaml"), "3500ms", "9s");
    scratch.write("Sum-2/gavel.yaml", settings);
    fs::remove(scratch / "Sum-2/sample-2.in");
    fs::remove(scratch / "Sum-2/sample-2.ans");

    ASSERT_THAT(post(problem("Sum")), accepted);
    EXPECT_EQ(scratch.read("Sum-2/sample-1.ans"), "edited\n");
    EXPECT_EQ(scratch.read("Sum-2/gavel.yaml"), settings);
    EXPECT_EQ(scratch.read("Sum-2/sample-2.in"), "1 1\n");
    ASSERT_THAT(post(problem("Sum", {{"url", "https://judge.example/2"}})), accepted);
    EXPECT_EQ(entries(), (Words{"Sum", "Sum-2", "Sum-3", "sol.sh"}));
}

TEST_F(Listening, ANameIsOnlyText) {
    save(right);
    listen();
    const Words names{"../up", "/", "-rf $(x)\x1b[2J\ntime_limit: 1ms", "Б. Задача \xe2\x80\xae",
                      std::string(5000, 'x')};
    for (const std::string& name : names) ASSERT_THAT(post(problem(name)), accepted);
    EXPECT_EQ(entries(),
              (Words{"problem", "rf-x-2J-time-limit-1ms", "sol.sh", "up", std::string(60, 'x'), "Б-Задача"}));
    EXPECT_THAT(scratch.read("rf-x-2J-time-limit-1ms/gavel.yaml"), Not(HasSubstr("\ntime_limit: 1ms")));
    ASSERT_TRUE(eventually([&] { return contains(watch->err_so_far(), "xxx"); }));
    EXPECT_THAT(watch->err_so_far(), Not(HasSubstr("\x1b")));
}

TEST_F(Listening, ABadPostIsRefusedWithItsReasonAndWritesNothing) {
    save(right);
    listen();
    const std::string good = problem("Sum");
    const std::string usual = usual_headers;
    const std::tuple<std::string, const char*, const char*> refusals[] = {
        {post(good, usual + "Origin: https://page.example\r\n"), "403", "web page"},
        {post(good, usual + "Origin: null\r\n"), "403", "web page"},
        {post(good, "Host: page.example\r\nContent-Type: application/json\r\n"), "403", "page.example"},
        {post(good, "Host: localhost\r\nContent-Type: text/plain\r\n"), "415", "Content-Type"},
        {send("OPTIONS / HTTP/1.1\r\nHost: localhost\r\n\r\n"), "405", "POST"},
        {send("hello\r\n\r\n"), "400", "HTTP request"},
        {send("POST / HTTP/1.1\r\n" + usual + "Content-Length: 16777217\r\n\r\n{"), "413", "16 MiB"},
        {post("{\"name\": "), "400", "not JSON"},
        {post(std::string(100'000, '[')), "400", "nested"},
        {post(problem("Sum", {{"name", 5}})), "400", "name: expected a string"},
        {post(problem("Sum", {{"timeLimit", "1s"}})), "400", "timeLimit"},
        {post(problem("Sum", {{"memoryLimit", -1}})), "400", "memoryLimit"},
        {post(problem("Sum", {{"tests", {{{"input", "1"}}}}})), "400", "tests[0]: output"},
        {post(problem("Sum", {{"input", {{"type", "file"}, {"fileName", "../x"}}}})), "400", "fileName"}};
    for (const auto& [reply, status, reason] : refusals) {
        EXPECT_THAT(reply, HasSubstr(std::string("HTTP/1.1 ") + status));
        EXPECT_THAT(reply, HasSubstr(reason));
    }
    EXPECT_EQ(entries(), Words{"sol.sh"});
    EXPECT_THAT(post(good), accepted);
}

TEST_F(Listening, ThePortIsOnLoopbackAloneAndASecondWatchIsToldThatItIsTaken) {
    save(right);
    listen();
    const std::string this_port = fmt::format(":{:04X} 00000000:0000 0A", port);
    Words addresses;
    std::ifstream sockets(fmt::format("/proc/{}/net/tcp", watch->pid()));
    for (std::string line; std::getline(sockets, line);) {
        if (contains(line, this_port)) addresses.push_back(line.substr(line.find(this_port) - 8, 8));
    }
    EXPECT_EQ(addresses, Words{fmt::format("{:08X}", htonl(INADDR_LOOPBACK))});

    const Finished second =
        run_gavel({"watch", "sol.sh", "--listen", std::to_string(port)}, {.folder = scratch.path()});
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.err, HasSubstr("already in use"));
}

// As tests/files/faults_test.cpp does for the commands that end by themselves.
TEST_F(Listening, SamplesLandWholeUnderAKillOrAFullDisk) {
    const Scratch tools;
    const Finished built = run({"cc", "-shared", "-fPIC", "-o", tools / "faults.so",
                                source_folder() / "tests/programs/disk_faults.c", "-ldl"});
    ASSERT_EQ(built.status, 0) << built;
    const auto has_died = [&] {
        std::ifstream status(fmt::format("/proc/{}/stat", watch->pid()));
        std::string line;
        return std::getline(status, line) && contains(line, ") Z ");
    };
    // Returns whether the fault came too late to stop either sample.
    const auto survives = [&](const std::string& fault, int point) {
        SCOPED_TRACE(fmt::format("{} at {}", fault, point));
        for (const Path& entry : list_folder(scratch.path())) fs::remove_all(entry);
        environment = {"LD_PRELOAD=" + tools / "faults.so", "ASAN_OPTIONS=verify_asan_link_order=0", "FAULT=" + fault,
                       "FAULT_FOLDER=" + fs::canonical(scratch.path()).string(), fmt::format("FAULT_AT={}", point)};
        start_on_terminal({scratch / "sol.sh", "--listen", "0"});
        EXPECT_TRUE(shows("on port"));
        take_port_from(screen());
        paste("1 1");
        paste("2");
        EXPECT_TRUE(eventually([&] { return has_died() || contains(transcript(), "aved"); }));
        const bool posted =
            contains(transcript(), "Saved as") && !has_died() && contains(post(problem("Sum")), " 200 ");
        watch.reset();
        finish_changes_under(scratch.path(), Events().warn);
        Words files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(scratch.path())) {
            if (entry.is_regular_file() && entry.file_size() > 0 &&
                !contains(entry.path().native(), journal::staging_name))
                files.push_back(entry.path().lexically_relative(scratch.path()));
        }
        EXPECT_THAT(files.size(), ::testing::AnyOf(0U, 2U, 7U)) << join(files, " ");
        return posted && files.size() == 7;
    };
    for (const char* const fault : {"kill", "full"}) {
        int point = 1;
        while (point < 200 && !survives(fault, point)) point += 3;
        EXPECT_THAT(point, ::testing::AllOf(::testing::Gt(10), ::testing::Lt(200))) << fault;
    }
}

}  // namespace
}  // namespace gavel::test
