#include "cluster/access.h"

#include <arpa/inet.h>
#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "checker/support/error.h"
#include "checker/support/text.h"

namespace gavel::cluster {
namespace {

[[noreturn]] void refuse_address() {
    throw InputError("write the server as nats://HOST:PORT or tls://HOST:PORT");
}

bool is_host_name(std::string_view host) {
    const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_'; };
    return !host.empty() && host.size() < 256 && std::ranges::all_of(host, fits);
}

std::uint16_t parse_port(std::string_view text) {
    try {
        return static_cast<std::uint16_t>(parse_count(text, 1, UINT16_MAX));
    } catch (const InputError&) {
        throw InputError("the port is not a number from 1 to 65535");
    }
}

}  // namespace

std::string ServerAddress::url() const {
    return fmt::format("{}://{}:{}", tls ? "tls" : "nats", contains(host, ":") ? '[' + host + ']' : host, port);
}

bool ServerAddress::is_loopback() const {
    if (in_addr four{}; ::inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24U == 127;
    if (in6_addr six{}; ::inet_pton(AF_INET6, host.c_str(), &six) == 1) return IN6_IS_ADDR_LOOPBACK(&six);
    return lower_case(host) == "localhost";
}

ServerAddress parse_address(std::string_view url) {
    if (contains(url, "@")) {
        throw InputError(
            "a secret in the URL would show in the list of processes; use --queue-password-file, --queue-token-file, "
            "GAVEL_QUEUE_PASSWORD or GAVEL_QUEUE_TOKEN");
    }
    ServerAddress address{.tls = url.starts_with("tls://")};
    if (!address.tls && !url.starts_with("nats://")) refuse_address();
    url.remove_prefix(url.find("//") + 2);
    if (url.ends_with('/')) url.remove_suffix(1);
    if (const std::size_t colon = url.rfind(':'); colon != std::string_view::npos && !url.ends_with(']')) {
        address.port = parse_port(url.substr(colon + 1));
        url = url.substr(0, colon);
    }
    const bool bracketed = url.starts_with('[') && url.ends_with(']');
    address.host = bracketed ? url.substr(1, url.size() - 2) : url;
    in6_addr six{};
    if (bracketed ? ::inet_pton(AF_INET6, address.host.c_str(), &six) != 1 : !is_host_name(url)) refuse_address();
    return address;
}

void refuse_open_server(const ServerAddress& server, std::string_view cause) {
    throw InputError(fmt::format(
        "{} is beyond this machine, and {}. Whoever can reach an open server can read the tests and forge verdicts: "
        "set up a token, a password, a credentials file or client certificates, or pass --queue-allow-anonymous",
        server.url(), cause));
}

void check_access(const Access& access) {
    if (access.user.empty() != access.password.empty()) {
        throw InputError(access.user.empty() ? "a password needs --queue-user or GAVEL_QUEUE_USER"
                                             : "a user needs --queue-password-file or GAVEL_QUEUE_PASSWORD");
    }
    if (access.certificate.empty() != access.key.empty()) throw InputError("--queue-cert and --queue-key go together");
    const bool given[] = {!access.token.empty(), !access.user.empty(), !access.credentials.empty()};
    const auto kinds = std::ranges::count(given, true);
    if (kinds > 1) throw InputError("give only one of a token, a user with a password, and a credentials file");
    if (kinds == 0 && access.certificate.empty() && access.must_authenticate()) {
        refuse_open_server(access.server, "no credentials were given");
    }
    for (const Path& file : {access.credentials, access.authority, access.certificate, access.key}) {
        if (!file.empty()) open_file(file);
    }
}

}  // namespace gavel::cluster
