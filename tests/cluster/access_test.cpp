#include <sodium.h>

#include <array>

#include "tests/cluster/farm.h"

namespace gavel::test {
namespace {

using cluster::parse_address;

// A key pair as NATS writes it: base32 of a letter for its role, the key and a CRC-16.
class Nkey {
public:
    explicit Nkey(char role) : role_(static_cast<unsigned>(role - 'A')) {
        EXPECT_GE(sodium_init(), 0);
        crypto_sign_keypair(public_.data(), secret_.data());
    }

    std::string name() const { return spell({role_ << 3U}, public_.data()); }
    std::string seed() const { return spell({('S' - 'A') << 3 | role_ >> 2U, (role_ & 3U) << 6U}, secret_.data()); }

    std::string vouch_for(const Nkey& subject, json claims) const {
        claims["version"] = 2;
        const json body{{"iat", 1}, {"jti", "test"}, {"iss", name()}, {"sub", subject.name()}, {"nats", claims}};
        const std::string text = base64(R"({"typ":"JWT","alg":"ed25519-nkey"})") + '.' + base64(body.dump());
        std::string signature(crypto_sign_BYTES, '\0');
        crypto_sign_detached(reinterpret_cast<unsigned char*>(signature.data()), nullptr,
                             reinterpret_cast<const unsigned char*>(text.data()), text.size(), secret_.data());
        return text + '.' + base64(signature);
    }

private:
    static std::string base64(const std::string& bytes) {
        std::string text(2 * bytes.size(), '\0');
        return sodium_bin2base64(text.data(), text.size(), reinterpret_cast<const unsigned char*>(bytes.data()),
                                 bytes.size(), sodium_base64_VARIANT_URLSAFE_NO_PADDING);
    }

    static std::string spell(std::vector<unsigned> bytes, const unsigned char* key) {
        bytes.insert(bytes.end(), key, key + 32);
        unsigned crc = 0;
        for (const unsigned byte : bytes) {
            crc ^= byte << 8U;
            for (int bit = 0; bit < 8; ++bit) crc = (crc << 1U ^ ((crc & 0x8000U) != 0 ? 0x1021U : 0)) & 0xFFFFU;
        }
        bytes.insert(bytes.end(), {crc & 0xFFU, crc >> 8U});
        const std::size_t bits = 8 * bytes.size();
        bytes.push_back(0);
        std::string text;
        for (std::size_t at = 0; at < bits; at += 5) {
            text +=
                "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"[(bytes[at / 8] << 8U | bytes[at / 8 + 1]) >> (11 - at % 8) & 31U];
        }
        return text;
    }

    unsigned role_;
    std::array<unsigned char, crypto_sign_PUBLICKEYBYTES> public_{};
    std::array<unsigned char, crypto_sign_SECRETKEYBYTES> secret_{};
};

class Access : public Farm {
protected:
    Finished grade(const Words& flags = {}, const Words& environment = {}) {
        write_doubling_tests(1);
        return remote(Words{"grade", "tests", write_doubler("a.c")} + flags, environment);
    }

    static void expect_error(const Finished& finished, int status, const std::string& message) {
        EXPECT_EQ(finished.status, status) << finished;
        EXPECT_THAT(finished.err, HasSubstr(message));
        EXPECT_THAT(finished.out + finished.err, Not(HasSubstr("sesame")));
    }

    // Signed by itself, so it is its own authority.
    void make_certificate(const std::string& name, const std::string& host) {
        const Finished made =
            run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes",
                 "-days", "2", "-subj", "/CN=" + name, "-addext", "subjectAltName=DNS:" + host, "-keyout",
                 scratch / (name + ".key"), "-out", scratch / (name + ".pem")});
        ASSERT_EQ(made.status, 0) << made;
    }

    std::string tls_settings(const std::string& more = "") const {
        return fmt::format("tls {{ cert_file: \"{}\", key_file: \"{}\", timeout: 20\n{} }}", scratch / "server.pem",
                           scratch / "server.key", more);
    }
};

TEST(Address, IsParsed) {
    EXPECT_EQ(parse_address("nats://judge").url(), "nats://judge:4222");
    EXPECT_EQ(parse_address("tls://[::1]:5/").url(), "tls://[::1]:5");
    for (const char* bad : {"", "judge:4222", "http://judge", "nats://", "nats://a:0", "nats://a:65536", "nats://a:",
                            "nats://a,b", "nats://localhost:1,nats://b:2", "nats://a/b", "nats://[a]", "nats://::1"}) {
        EXPECT_THROW(parse_address(bad), InputError) << bad;
    }
}

// The check opens no connection and looks up no name.
TEST(Address, BeyondLoopbackNeedsCredentials) {
    for (const char* near : {"nats://localhost", "nats://127.0.0.1", "nats://127.9.9.9:1", "nats://[::1]"}) {
        EXPECT_NO_THROW(cluster::check_access({.server = parse_address(near)})) << near;
    }
    for (const char* far : {"nats://192.0.2.1", "tls://judge.invalid", "nats://127.0.0.1.invalid",
                            "nats://localhost.invalid", "nats://[2001:db8::1]", "nats://0.0.0.0"}) {
        const cluster::ServerAddress server = parse_address(far);
        EXPECT_THAT(error_of([&] { cluster::check_access({.server = server}); }), HasSubstr("--queue-allow-anonymous"));
        EXPECT_NO_THROW(cluster::check_access({.server = server, .token = "t"}));
        EXPECT_NO_THROW(cluster::check_access({.server = server, .allow_anonymous = true}));
    }
}

TEST_F(Access, AServerThatIgnoresCredentialsIsNoticed) {
    start_server();
    EXPECT_TRUE(cluster::admits_strangers({.server = access().server, .token = "sesame"}));
    start_server("authorization { token: sesame }");
    EXPECT_FALSE(cluster::admits_strangers({.server = access().server, .token = "sesame"}));
}

TEST_F(Access, WhatIsMissingIsNamed) {
    start_server("", false);
    expect_error(grade(), 3, "start nats-server with -js");
    start_server();
    expect_error(grade({"--queue-wait", "1"}), 3, "no worker answers");
    EXPECT_EQ(streams(), Words{});
    server.reset();
    expect_error(grade(), 3, "no NATS server answers");
    expect_error(run_gavel({"worker", "--queue", url(), "--languages", "c", "--isolation", "none"}), 3,
                 "no NATS server answers");
}

TEST_F(Access, BadUsageIsRefused) {
    start_server();
    expect_error(run_gavel({"worker"}), 2, "--queue is missing");
    expect_error(run_gavel({"worker", "--queue", fmt::format("nats://ann:sesame@localhost:{}", port)}), 2,
                 "a secret in the URL");
    expect_error(run_gavel({"grade", "puzzle", scratch / write_doubler("a.c"), "--queue-user", "ann"}), 2,
                 "needs --queue");
    expect_error(grade({"--queue-user", "ann"}), 2, "needs --queue-password-file");
    expect_error(grade({"--queue-token-file", scratch.write("two", "sesame\nsesame\n")}), 2, "must hold one line");
    expect_error(grade({"--queue-creds", "absent"}), 2, "absent: cannot read");
    expect_error(grade({"--queue-lease", "10ms"}), 2, "--queue-lease");
}

TEST_F(Access, AWorkerRefusesToStartBelowFullIsolation) {
    start_server();
    const Words no_namespaces{"unshare", "--user", "--map-root-user",
                              "sh",      "-c",     "echo 0 > /proc/sys/user/max_user_namespaces && exec \"$@\"",
                              "sh"};
    if (run(no_namespaces + Words{"true"}).status != 0) GTEST_SKIP() << "cannot make a namespace that allows no others";
    expect_error(run(no_namespaces + gavel_argv({"worker", "--queue", url()}), home_of("ann")), 3,
                 "a worker needs full isolation");
}

TEST_F(Access, APasswordWorksAndAWrongOneIsRefused) {
    start_server("authorization { user: ann, password: \"open sesame\" }");
    const Process& worker = start_worker(
        "ann", {"--queue-user", "ann", "--queue-password-file", scratch.write("secret", "open sesame\r\n")});
    EXPECT_EQ(grade({}, {"GAVEL_QUEUE_USER=ann", "GAVEL_QUEUE_PASSWORD=open sesame"}).status, 0);
    expect_error(grade({"--queue-user", "ann"}, {"GAVEL_QUEUE_PASSWORD=shut sesame"}), 2, "refused us");
    expect_error(grade(), 2, "refused us");
    expect_error(run_gavel({"worker", "--queue", url(), "--isolation", "none", "--queue-user", "bob",
                            "--queue-password-file", scratch / "secret", "--languages", "c"}),
                 2, "refused us");
    EXPECT_THAT(worker.err_so_far() + server->err_so_far(), Not(HasSubstr("sesame")));
}

TEST_F(Access, ATokenWorks) {
    start_server("authorization { token: sesame }");
    start_worker("ann", {}, {"GAVEL_QUEUE_TOKEN=sesame"});
    EXPECT_EQ(grade({"--queue-token-file", scratch.write("token", "sesame")}).status, 0);
    expect_error(grade({}, {"GAVEL_QUEUE_TOKEN=sesame2"}), 2, "refused us");
}

TEST_F(Access, TlsWorksBothWays) {
    for (const char* name : {"server", "member", "other"}) make_certificate(name, "localhost");
    start_server(tls_settings(fmt::format("verify: true, ca_file: \"{}\"", scratch / "member.pem")));
    const Words ours{"--queue-cert", "member.pem", "--queue-key", "member.key"};
    start_worker("ann", ours + Words{"--queue-ca", "server.pem"});
    EXPECT_EQ(grade(ours + Words{"--queue-ca", "server.pem"}).status, 0);
    expect_error(grade(ours + Words{"--queue-ca", "other.pem"}), 2, "TLS with");
    expect_error(grade(), 2, "TLS with");
    expect_error(grade({"--queue-ca", "server.pem"}), 2, "TLS with");
}

TEST_F(Access, TlsIsNotGivenUpAndChecksTheHostsName) {
    make_certificate("server", "judge.invalid");
    start_server();
    expect_error(grade({"--queue-ca", "server.pem"}), 2, "TLS with");
    start_server(tls_settings());
    expect_error(grade({"--queue-ca", "server.pem"}), 2, "TLS with");
}

TEST_F(Access, ACredentialsFileWorks) {
    const Nkey owner('O');
    const Nkey system('A');
    const Nkey account('A');
    const Nkey user('U');
    json limits{{"subs", -1}, {"data", -1}, {"payload", -1}};
    json user_claims = limits;
    user_claims["type"] = "user";
    for (const char* name : {"conn", "imports", "exports"}) limits[name] = -1;
    limits["wildcards"] = true;
    const std::string system_token = owner.vouch_for(system, {{"type", "account"}, {"limits", limits}});
    for (const char* name : {"mem_storage", "disk_storage", "streams", "consumer"}) limits[name] = -1;
    start_server(fmt::format(
        "operator: \"{}\"\nsystem_account: {}\nresolver: MEMORY\n"
        "resolver_preload: {{\n{}: \"{}\"\n{}: \"{}\"\n}}",
        scratch.write("operator.jwt", owner.vouch_for(owner, {{"type", "operator"}})), system.name(), system.name(),
        system_token, account.name(), owner.vouch_for(account, {{"type", "account"}, {"limits", limits}})));
    const auto flags_with_seed_of = [&](const Nkey& key) {
        const std::string text = fmt::format(
            "-----BEGIN NATS USER JWT-----\n{}\n------END NATS USER JWT------\n\n"
            "-----BEGIN USER NKEY SEED-----\n{}\n------END USER NKEY SEED------\n",
            account.vouch_for(user, user_claims), key.seed());
        return Words{"--queue-creds", scratch.write(key.name() + ".creds", text)};
    };
    start_worker("ann", flags_with_seed_of(user));
    EXPECT_EQ(grade(flags_with_seed_of(user)).status, 0);
    expect_error(grade(flags_with_seed_of(Nkey('U'))), 2, "refused us");

    // Enough challenges to meet a signature that starts with a zero byte.
    const cluster::Access signing{.server = access().server, .credentials = flags_with_seed_of(user).back()};
    for (int attempt = 0; attempt < 1000; ++attempt) ASSERT_NO_THROW(cluster::Connection(signing, "test"));
}

}  // namespace
}  // namespace gavel::test
