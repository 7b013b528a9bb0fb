#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

class Faults : public Farm {
protected:
    static constexpr int tests = 4;

    // Each takes a second by default, and the even ones fail the last test.
    Words slow_class(int size, const std::string& lease = "2", int pause_ms = 250) {
        write_doubling_tests(tests);
        for (int at = 1; at <= size; ++at) {
            write_doubler(fmt::format("class/{}.c", at),
                          fmt::format("usleep({} * 1000); n += n == 4 && {} % 2 == 0;", pause_ms, at));
        }
        return {"grade", "tests", "class", "--time-limit", "10", "--queue-lease", lease};
    }

    // One job that goes on for a minute unless it is stopped.
    Words endless_job(const std::string& lease) {
        write_doubling_tests(300);
        return {"grade", "tests", write_doubler("a.c", "usleep(200000);"), "--queue-lease", lease};
    }

    static void expect_each_result_once(const Finished& finished, std::size_t size) {
        ASSERT_EQ(finished.status, size > 1 ? 1 : 0) << finished;
        const json submissions = finished.json()["submissions"];
        ASSERT_EQ(submissions.size(), size);
        for (std::size_t at = 0; at < size; ++at) {
            EXPECT_EQ(submissions[at]["verdict"], at % 2 == 0 ? "AC" : "WA");
            Words names;
            for (const json& test : submissions[at]["tests"]) names.push_back(test["name"]);
            EXPECT_EQ(names, (Words{"1", "2", "3", "4"}));
        }
    }
};

TEST_F(Faults, AKilledWorkersJobIsDeliveredAgain) {
    start_two_workers();
    Process client(queued(slow_class(2, "2", 400)), home_of("client"));
    ASSERT_TRUE(logs(workers.front(), "took job"));
    std::this_thread::sleep_for(std::chrono::seconds(1));  // so that some of its results are on their way
    workers.front().signal(SIGKILL);
    const Finished finished = client.wait();
    expect_each_result_once(finished, 2);
    EXPECT_GT(count_lines_with(workers.front(), "took job"), count_lines_with(workers.front(), "finished job"));
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Faults, TheServerMayLimitUnacknowledgedMessages) {
    start_server(fmt::format("jetstream {{ store_dir: \"{}\", limits {{ max_ack_pending: 20 }} }}", scratch / "store"),
                 false);
    start_worker("ann");
    expect_each_result_once(Process(queued(slow_class(2, "10", 0)), home_of("client")).wait(), 2);
}

TEST_F(Faults, AJobThatTwoWorkersFinishCountsOnce) {
    start_server();
    Process& stalled = start_worker("ann");
    Process client(queued(slow_class(2, "2", 400)), home_of("client"));
    ASSERT_TRUE(logs(stalled, "took job 0"));
    std::this_thread::sleep_for(std::chrono::seconds(1));
    stalled.signal(SIGSTOP);
    ASSERT_TRUE(logs(start_worker("bob"), "took job 0"));
    stalled.signal(SIGCONT);
    expect_each_result_once(client.wait(), 2);
}

TEST_F(Faults, AJobLongerThanItsLeaseIsNotDeliveredAgain) {
    start_two_workers();
    write_doubling_tests(1);
    EXPECT_EQ(remote({"grade", "tests", write_doubler("a.c", "sleep(4);"), "--time-limit", "10", "--queue-lease", "2"})
                  .status,
              0);
    EXPECT_EQ(count_lines_with(workers.front(), "took job") + count_lines_with(workers.back(), "took job"), 1);
}

TEST_F(Faults, ARestartOfTheServerLosesNothing) {
    start_two_workers();
    Process client(queued(slow_class(6, "3")), home_of("client"));
    for (const int signal : {SIGKILL, SIGTERM}) {
        ASSERT_TRUE(logs(workers.front(), "took job", count_lines_with(workers.front(), "took job") + 1));
        server->signal(signal);
        server->wait();
        std::this_thread::sleep_for(std::chrono::milliseconds(1300));  // jobs end meanwhile
        start_server();
    }
    expect_each_result_once(client.wait(), 6);
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Faults, AServerWhoseJetStreamDoesNotAnswerIsWorthAnotherTry) {
    start_server("", false);
    cluster::Connection connection(access(), "test");
    EXPECT_THROW(connection.store("gavel.nowhere", "data"), cluster::Unreachable);
    EXPECT_THROW(connection.has_consumer("GAVEL_0", "client"), cluster::Unreachable);
}

TEST_F(Faults, AServerThatLostItsStoreIsAnError) {
    start_server();
    Process& worker = start_worker("ann");
    Process client(queued(endless_job("10")), home_of("client"));
    ASSERT_TRUE(logs(worker, "took job"));
    server.reset();
    fs::remove_all(scratch / "store");
    start_server();
    const Finished finished = client.wait();
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(finished.err, HasSubstr("no longer has this run"));
}

TEST_F(Faults, AJobThatKeepsKillingWorkersEndsAsAJudgeError) {
    start_server();
    start_worker("ann");
    Process client(queued(endless_job("1") + Words{"--queue-wait", "60"}), home_of("client"));
    for (int death = 0; death < 3; ++death) {
        ASSERT_TRUE(logs(workers.back(), "took job"));
        workers.back().signal(SIGKILL);
        start_worker("ann");
    }
    const Finished finished = client.wait();
    EXPECT_EQ(finished.status, 3);
    EXPECT_EQ(finished.json()["submissions"][0]["verdict"], "JE");
    EXPECT_THAT(finished.err, HasSubstr("3 workers in turn died"));
}

TEST_F(Faults, SigtermLetsAWorkerFinishItsJobAndTakeNoOther) {
    start_server();
    Process& leaving = start_worker("ann", {"--json"});
    Process client(queued(slow_class(2, "60")), home_of("client"));
    ASSERT_TRUE(logs(leaving, "took job 0"));
    leaving.signal(SIGTERM);
    const Finished left = leaving.wait();
    EXPECT_EQ(left.status, 0) << left;
    EXPECT_EQ(left.json()["jobs"], 1);
    start_worker("bob");
    const Finished finished = client.wait();
    expect_each_result_once(finished, 2);
    EXPECT_EQ(finished.json()["submissions"][0]["worker"], "ann");
    EXPECT_EQ(finished.json()["submissions"][1]["worker"], "bob");
}

TEST_F(Faults, CtrlCOnAWorkerGivesItsJobBackAtOnce) {
    start_server();
    Process& stopped = start_worker("ann");
    Process client(queued(slow_class(1, "1h")), home_of("client"));
    ASSERT_TRUE(logs(stopped, "took job"));
    stopped.signal(SIGINT);
    EXPECT_EQ(stopped.wait().status, 130);
    ASSERT_TRUE(logs(start_worker("bob"), "finished job"));
    expect_each_result_once(client.wait(), 1);
}

TEST_F(Faults, CtrlCCancelsTheJobs) {
    start_server();
    Process& worker = start_worker("ann");
    Process client(queued(endless_job("1h") + Words{write_doubler("b.c")}), home_of("client"));
    ASSERT_TRUE(logs(worker, "took job"));
    client.signal(SIGINT);
    EXPECT_EQ(client.wait().status, 130);
    EXPECT_EQ(streams(), Words{});
    EXPECT_TRUE(logs(worker, "dropped job"));
    EXPECT_EQ(count_lines_with(worker, "took job"), 1);
}

TEST_F(Faults, AKilledClientIsTidiedUpAfterAndResumes) {
    start_server();
    Process& worker = start_worker("ann");
    const Words command = slow_class(3, "1");
    Process client(queued(command), home_of("client"));
    ASSERT_TRUE(logs(worker, "took job 2"));
    client.signal(SIGKILL);
    client.wait();
    EXPECT_EQ(streams().size(), 1);
    EXPECT_TRUE(logs(worker, "left behind"));
    EXPECT_EQ(streams(), Words{});

    const Finished resumed = remote(slow_class(3, "10"));
    expect_each_result_once(resumed, 3);
    EXPECT_EQ(resumed.json()["submissions"][0]["tests"][3]["stored"], true);
    EXPECT_EQ(resumed.json()["submissions"][2]["tests"][3]["stored"], false);
}

TEST_F(Faults, AClientWhoseWorkersAreAllGoneSaysSo) {
    start_server();
    Process& worker = start_worker("ann");
    Process client(queued(endless_job("1")), home_of("client"));
    ASSERT_TRUE(logs(worker, "took job"));
    worker.signal(SIGKILL);
    const Finished finished = client.wait();
    EXPECT_EQ(finished.status, 3);
    EXPECT_THAT(finished.err, HasSubstr("no worker is left"));
    EXPECT_EQ(streams(), Words{});
}

TEST_F(Faults, AnInterruptedExhaustiveSearchResumes) {
    start_server();
    Process& worker = start_worker("ann", {"--isolation", "none"});
    const Words command{"stress", "puzzle", write_doubler("a.c"), "--exhaustive", "--keep-going", "--no-shrink"};
    Process client(queued(command), home_of("client"));
    ASSERT_TRUE(logs(worker, "finished job", 20));
    client.signal(SIGINT);
    const Finished stopped = client.wait();
    EXPECT_EQ(stopped.status, 130);
    EXPECT_EQ(streams(), Words{});
    const int tried = stopped.json()["cases"];
    EXPECT_GT(tried, 0);

    const json resumed = remote(command + Words{"--cases", "10"}).json();
    EXPECT_EQ(resumed["resumed"], tried);
    EXPECT_EQ(resumed["cases"], tried + 10);

    const json here = local(command + Words{"--cases", "10"}).json();
    EXPECT_EQ(here["cases"], tried + 20);
    EXPECT_EQ(here["workers"], json::array({"ann"}));
    EXPECT_EQ(here["isolation"], "none");
}

}  // namespace
}  // namespace gavel::test
