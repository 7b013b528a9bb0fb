#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "checker/support/file.h"

namespace gavel::cluster {

struct ServerAddress {
    std::string host;  // without brackets
    std::uint16_t port = 4222;
    bool tls = false;

    std::string url() const;
    // Told from the text alone: no name is looked up.
    bool is_loopback() const;
};

// nats://HOST[:PORT] or tls://HOST[:PORT]. Throws InputError, which never quotes the text: it might hold a secret.
ServerAddress parse_address(std::string_view url);

// Where the server is, and how each side proves who it is.
struct Access {
    ServerAddress server;
    std::string token;
    std::string user;
    std::string password;
    Path credentials;  // a NATS .creds file
    Path authority;    // signed the server's certificate
    Path certificate;  // ours, with its key
    Path key;
    bool allow_anonymous = false;

    bool wants_tls() const { return server.tls || !authority.empty() || !certificate.empty(); }
    bool must_authenticate() const { return !allow_anonymous && !server.is_loopback(); }
};

// Throws InputError for credentials that do not go together, and for none where some are needed. Opens no connection.
void check_access(const Access& access);
[[noreturn]] void refuse_open_server(const ServerAddress& server, std::string_view cause);

}  // namespace gavel::cluster
