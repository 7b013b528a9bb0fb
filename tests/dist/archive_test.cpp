// The archive of `./dev dist`. It is one test, as packing takes most of the time.

#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "checker/support/installation.h"
#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::IsSupersetOf;
using ::testing::MatchesRegex;
using ::testing::StartsWith;

constexpr std::string_view doubler = "print(2 * int(input()))\n";

Words lines_of(const std::string& script, const std::string& argument) {
    const Finished finished = run({"sh", "-c", script, "sh", argument}, {.environment = {"LC_ALL=C"}});
    Words lines;
    for (const std::string_view line : split(trim(finished.out), '\n')) lines.emplace_back(line);
    return lines;
}

void write_archive(const std::string& file, const std::string& format, const std::string& filter, const char* name) {
    const std::unique_ptr<archive, decltype(&archive_write_free)> out(archive_write_new(), archive_write_free);
    ASSERT_EQ(archive_write_set_format_by_name(out.get(), format.c_str()), ARCHIVE_OK);
    if (!filter.empty()) {
        ASSERT_EQ(archive_write_add_filter_by_name(out.get(), filter.c_str()), ARCHIVE_OK);
    }
    ASSERT_EQ(archive_write_open_filename(out.get(), file.c_str()), ARCHIVE_OK);
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), archive_entry_free);
    archive_entry_set_pathname(entry.get(), name);
    archive_entry_set_mode(entry.get(), AE_IFREG | 0644U);
    archive_entry_set_size(entry.get(), static_cast<la_int64_t>(doubler.size()));
    ASSERT_EQ(archive_write_header(out.get(), entry.get()), ARCHIVE_OK);
    archive_write_data(out.get(), doubler.data(), doubler.size());
}

class Archive : public Farm {
protected:
    void SetUp() override {}

    void pack_and_unpack() {
        const Finished packed = run({source_folder() / "packaging/dist.py", build_folder(), "--out", scratch.path()});
        ASSERT_EQ(packed.status, 0) << packed;
        said = packed.out;
        const std::string listed = "(drwxr-xr-x|-rwxr-xr-x|-rw-r--r--) root/root [-0-9: ]* " + name + "/.*";
        for (const std::string& line : lines_of("tar -tvf \"$1\"", scratch / (name + ".tar.gz"))) {
            ASSERT_THAT(line, MatchesRegex(listed));
        }
        make_folder(top.parent_path());
        ASSERT_EQ(run({"tar", "-xf", scratch / (name + ".tar.gz"), "-C", top.parent_path()}).status, 0);
        fs::create_symlink(top / "bin/gavel", gavel);
        make_folder(scratch / "home");
        fs::permissions(scratch / "home", fs::perms::all);
        write_doubling_tests(1);
    }

    void expect_only_the_c_library_is_needed() const {
        const Words loaded = lines_of("ldd \"$1\" | sed -n 's/.* => //p'", top / "bin/gavel");
        EXPECT_THAT(loaded, Contains(HasSubstr("libnats")));
        for (const std::string& file : loaded) {
            EXPECT_THAT(file, AnyOf(StartsWith(top.string()), HasSubstr("/libc.so.6 "), HasSubstr("/libm.so.6 ")));
        }
        const std::string newest = lines_of(R"(cd "$1" && objdump -p bin/* libexec/gavel/* lib/gavel/* |
                                               grep -o 'GLIBC_2\.[0-9]*' | sort -V | tail -n 1 | cut -d _ -f 2)",
                                            top)
                                       .at(0);
        EXPECT_THAT(said, HasSubstr("needs glibc " + newest));
#if __GLIBC_PREREQ(2, 37)
        EXPECT_EQ(contains(said, "too new"), newest != "2.34");
#else
        EXPECT_EQ(newest, "2.34");
#endif
    }

    void expect_licences() const {
        const Path folder = top / "share/doc/gavel/licences";
        // A static library, a shipped one and its own need, two that are only headers, and the helper's.
        EXPECT_THAT(lines_of("ls \"$1\"", folder),
                    IsSupersetOf({"gmp.txt", "nats.c.txt", "openssl.txt", "nlohmann-json3.txt",
                                  "libkainjow-mustache.txt", "glibc.txt"}));
        EXPECT_THAT(lines_of("ls \"$1\"", folder), Contains(StartsWith("gcc-")));
        EXPECT_THAT(lines_of("ls \"$1\"", folder), Not(Contains("googletest.txt")));
        EXPECT_THAT(lines_of("ls \"$1\"/common-licenses", folder),
                    IsSupersetOf({"Apache-2.0", "GPL-3", "LGPL-2.1", "LGPL-3"}));
        EXPECT_THAT(lines_of("cat \"$1\"/README", folder), Contains(MatchesRegex(" +gmp +2:6\\..*")));
    }

    void expect_each_format_is_read() const {
        make_folder(scratch / "class");
        for (const auto& [extension, format] :
             {std::pair{"zip", "zip"}, {"7z", "7zip"}, {"xar", "xar"}, {"cpio", "cpio"}, {"iso", "iso9660"}}) {
            write_archive(scratch / fmt::format("class/a{0}.{0}", extension), format, "", "main.py");
        }
        for (const auto& [extension, filter] :
             {std::pair{"gz", "gzip"}, {"bz2", "bzip2"}, {"xz", "xz"}, {"zst", "zstd"}, {"lz4", "lz4"}}) {
            write_archive(scratch / fmt::format("class/a{0}.tar.{0}", extension), "ustar", filter, "main.py");
        }
        const Finished graded = run({gavel, "grade", "../tests", "../class", "--json"}, user);
        ASSERT_EQ(graded.status, 0) << graded;
        EXPECT_EQ(graded.json()["submissions"].size(), 10U);

        write_archive(scratch / "korean.tar", "ustar", "", "\xB1\xE8.py");
        EXPECT_THAT(run({gavel, "grade", "../tests", "../korean.tar", "--names-encoding", "CP949", "--json"}, user).out,
                    HasSubstr("김"));
        // This error is an exception, so it also tries the unwinder.
        EXPECT_THAT(run({gavel, "grade", "../tests", "absent.zip"}, user).err, StartsWith("gavel: error: "));
    }

    void expect_serve_grades() const {
        const Process serving({"sh", "-c", "exec \"$0\" serve --port 0 -j1 >&2", gavel}, user);
        ASSERT_TRUE(logs(serving, "http://127.0.0.1:")) << serving.err_so_far();
        const std::string log = serving.err_so_far();
        const std::string address = fmt::format("127.0.0.1:{}", std::stoi(log.substr(log.find("127.0.0.1:") + 10)));
        const json job{
            {"language", "python3"}, {"source", doubler}, {"tests", {{{"input", "2\n"}, {"answer", "4\n"}}}}};
        const Finished posted = run({"python3", "-c", R"(
import http.client, sys
server = http.client.HTTPConnection(sys.argv[1], timeout=60)
server.request('POST', '/jobs', sys.argv[2], {'Content-Type': 'application/json'})
print(server.getresponse().read().decode()))",
                                     address, job.dump()});
        ASSERT_EQ(posted.status, 0) << posted;
        EXPECT_EQ(posted.json()["verdict"], "AC") << posted;
    }

    void expect_queue_grades_over_tls() {
        const std::string certificate = scratch / "server.pem";
        run({"openssl", "req", "-x509", "-newkey", "ed25519", "-nodes", "-subj", "/CN=server", "-addext",
             "subjectAltName=DNS:localhost", "-keyout", scratch / "server.key", "-out", certificate});
        start_server(fmt::format(R"(tls {{ cert_file: "{}", key_file: "{}", timeout: 20 }})", certificate,
                                 scratch / "server.key"));
        const Words queue{"--queue", fmt::format("tls://localhost:{}", port)};
        const Words trust{"--queue-ca", certificate};
        const Process worker(Words{gavel, "worker", "--name", "ann", "-j1", "--languages", "python3", "--isolation",
                                   strongest_isolation()} +
                                 queue + trust,
                             home_of("ann"));
        ASSERT_TRUE(logs(worker, "is ready")) << worker.err_so_far();
        const Words grade = Words{gavel, "grade", "tests", scratch.write("a.py", doubler), "--json"} + queue;
        const Finished graded = run(grade + trust, home_of("client"));
        EXPECT_EQ(graded.status, 0) << graded;
        EXPECT_THAT(graded.out, HasSubstr("\"ann\""));
        EXPECT_THAT(run(grade, home_of("client")).err, HasSubstr("TLS with"));
    }

    const std::string name = fmt::format("gavel-{}-linux-{}", version(), trim(run({"uname", "-m"}).out));
    const Path top = scratch.path() / "my tools" / name;
    const std::string gavel = scratch / "gavel";  // a link
    const Launch user{.folder = scratch / "home",
                      .environment = {"HOME=" + scratch / "home", "XDG_CACHE_HOME=", "XDG_CONFIG_HOME="},
                      .ordinary_user = true};
    std::string said;  // by the packer
};

TEST_F(Archive, HoldsAllThatItNeedsAndGradesWhereItIsUnpacked) {
    ASSERT_NO_FATAL_FAILURE(pack_and_unpack());
    expect_only_the_c_library_is_needed();
    expect_licences();
    expect_each_format_is_read();
    expect_serve_grades();
    if (run({server_program(), "--version"}).status != 0)
        GTEST_SKIP() << "--queue is not tried: nats-server is not installed";
    expect_queue_grades_over_tls();
}

}  // namespace
}  // namespace gavel::test
