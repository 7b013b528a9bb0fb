// Beast is all headers. A shared HTTP library would bring TLS and compression into the start of every command.
#include "cli/watch/listener.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <thread>

#include "checker/support/text.h"

namespace gavel::cli {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using NetError = boost::system::error_code;
using HttpRequest = http::request<http::string_body>;

constexpr long most_connections = 32;
constexpr std::chrono::seconds longest_connection{10};

struct HttpReply {
    http::status status = http::status::ok;
    std::string reason;
};

std::string header_of(const HttpRequest& request, http::field field) {
    const auto value = request[field];
    return lower_case({value.data(), value.size()});
}

// A browser names the origin of every post, and a page cannot hide or forge it. A page that has pointed its own name
// at 127.0.0.1 still sends that name as the host.
HttpReply vet_request(const HttpRequest& request) {
    const std::string origin = header_of(request, http::field::origin);
    const std::string scheme = origin.substr(0, origin.find("://"));
    const bool from_extension =
        scheme == "chrome-extension" || scheme == "moz-extension" || scheme == "safari-web-extension";
    if (request.count(http::field::origin) > 0 && !from_extension) {
        return {http::status::forbidden, "it comes from the web page " + in_quotes(origin)};
    }
    const std::string host = header_of(request, http::field::host);
    if (const std::string name = host.substr(0, host.find(':')); name != "localhost" && name != "127.0.0.1") {
        return {http::status::forbidden, "it is for the host " + in_quotes(host)};
    }
    if (request.method() != http::verb::post) return {http::status::method_not_allowed, "it is not a POST"};
    const std::string type = header_of(request, http::field::content_type);
    if (trim(std::string_view(type).substr(0, type.find(';'))) != "application/json") {
        return {http::status::unsupported_media_type, "its Content-Type is not application/json"};
    }
    return {};
}

// One request and its reply. It lives for as long as something waits on its socket.
class Connection : public std::enable_shared_from_this<Connection> {
public:
    Connection(Tcp::socket socket, std::shared_ptr<const PostRules> rules)
        : socket_(std::move(socket)), deadline_(socket_.get_executor(), longest_connection), rules_(std::move(rules)) {}

    void start() {
        ::fcntl(socket_.native_handle(), F_SETFD, FD_CLOEXEC);
        deadline_.async_wait([weak = weak_from_this()](NetError error) {
            if (const auto self = weak.lock()) self->socket_.close(error);
        });
        parser_.body_limit(rules_->largest_body.count);
        // Boost 1.74 holds a stated length to the limit only if the header is read by itself.
        http::async_read_header(socket_, buffer_, parser_, [self = shared_from_this()](NetError error, std::size_t) {
            error ? self->fail(error) : self->read_body();
        });
    }

private:
    void read_body() {
        if (const HttpReply refusal = vet_request(parser_.get()); refusal.status != http::status::ok)
            return reply(refusal);
        http::async_read(socket_, buffer_, parser_, [self = shared_from_this()](NetError error, std::size_t) {
            error ? self->fail(error) : self->reply(self->take_body());
        });
    }

    HttpReply take_body() {
        try {
            rules_->handle(parser_.get().body());
            return {};
        } catch (const InputError& error) {
            return {http::status::bad_request, error.what()};
        } catch (const std::exception& error) {
            return {http::status::internal_server_error, error.what()};
        }
    }

    void fail(NetError error) {
        if (error == http::error::body_limit) {
            reply({http::status::payload_too_large, "it is larger than " + format_size(rules_->largest_body)});
        } else if (parser_.got_some()) {
            reply({http::status::bad_request, "it is not a whole HTTP request: " + error.message()});
        }
    }

    void reply(const HttpReply& outcome) {
        if (outcome.status != http::status::ok) rules_->on_refusal(outcome.reason);
        response_.result(outcome.status);
        response_.keep_alive(false);
        response_.set(http::field::content_type, "text/plain; charset=utf-8");
        response_.body() = outcome.reason.empty() ? "" : printable_line(outcome.reason) + '\n';
        response_.prepare_payload();
        http::async_write(socket_, response_, [self = shared_from_this()](NetError error, std::size_t) {
            self->socket_.shutdown(Tcp::socket::shutdown_send, error);
            self->drain();
        });
    }

    // Closing with bytes unread would reset the connection, and the sender might never see the reply.
    void drain() {
        buffer_.clear();
        socket_.async_read_some(buffer_.prepare(kibibytes(64).count),
                                [self = shared_from_this()](NetError error, std::size_t) {
                                    if (!error) self->drain();
                                });
    }

    Tcp::socket socket_;
    asio::steady_timer deadline_;
    std::shared_ptr<const PostRules> rules_;
    boost::beast::flat_buffer buffer_{kibibytes(128).count};
    http::request_parser<http::string_body> parser_;
    http::response<http::string_body> response_;
};

class Acceptor final : public Listener {
public:
    Acceptor(std::uint16_t wanted, PostRules rules)
        : rules_(std::make_shared<const PostRules>(std::move(rules))),
          acceptor_(context_, {asio::ip::address_v4::loopback(), wanted}) {
        ::fcntl(acceptor_.native_handle(), F_SETFD, FD_CLOEXEC);
        port = acceptor_.local_endpoint().port();
        accept();
        thread_ = std::jthread([this] { context_.run(); });
    }
    ~Acceptor() override { context_.stop(); }

private:
    void accept() {
        acceptor_.async_accept([this](NetError error, Tcp::socket socket) {
            if (!error && rules_.use_count() <= most_connections)
                std::make_shared<Connection>(std::move(socket), rules_)->start();
            accept();
        });
    }

    std::shared_ptr<const PostRules> rules_;  // with each open connection
    asio::io_context context_{1};
    Tcp::acceptor acceptor_;
    std::jthread thread_;
};

}  // namespace

std::unique_ptr<Listener> listen_for_posts(std::uint16_t port, PostRules rules) {
    try {
        return std::make_unique<Acceptor>(port, std::move(rules));
    } catch (const boost::system::system_error& error) {
        throw InputError(fmt::format("cannot listen on port {}: {}", port, error.code().message()));
    }
}

}  // namespace gavel::cli
