#include "cluster/connection.h"

#include <fmt/core.h>
#include <nats/nats.h>
#include <unistd.h>

#include <cstdlib>

namespace gavel::cluster {
namespace {

constexpr std::int64_t answer_timeout_ms = 5000;

template <auto destroy>
struct Destroyer {
    template <typename Handle>
    void operator()(Handle* handle) const {
        destroy(handle);
    }
};

using OwnedOptions = std::unique_ptr<natsOptions, Destroyer<natsOptions_Destroy>>;
using OwnedConnection = std::unique_ptr<natsConnection, Destroyer<natsConnection_Destroy>>;
using OwnedContext = std::unique_ptr<jsCtx, Destroyer<jsCtx_Destroy>>;
using OwnedMessage = std::unique_ptr<natsMsg, Destroyer<natsMsg_Destroy>>;

std::int64_t nanoseconds_in(Duration duration) {
    return std::chrono::nanoseconds(duration).count();
}

// The library words its last error as "(file.c:12): cause".
std::string cause_of(natsStatus status) {
    natsStatus last = NATS_OK;
    const char* const detail = nats_GetLastError(&last);
    std::string_view text = detail != nullptr && last == status ? detail : "";
    if (const std::size_t end = text.find("): "); end != std::string_view::npos) text.remove_prefix(end + 3);
    return trim(text).empty() ? natsStatus_GetText(status) : std::string(trim(text));
}

void require_ok(natsStatus status, const std::string& what) {
    if (status != NATS_OK) throw InputError(fmt::format("{}: {}", what, cause_of(status)));
}

// OpenSSL looks only where the system that built it keeps its authorities, and Gavel may have brought its own copy.
void trust_hosts_authorities(natsOptions* options) {
    if (std::getenv("SSL_CERT_FILE") != nullptr || std::getenv("SSL_CERT_DIR") != nullptr) return;
    // Those of Debian and Arch, Red Hat, and SUSE.
    for (const char* const file :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem"}) {
        if (::access(file, R_OK) == 0) return require_ok(natsOptions_LoadCATrustedCertificates(options, file), file);
    }
}

void set_tls(natsOptions* options, const Access& access) {
    require_ok(natsOptions_SetSecure(options, true), "TLS");
    require_ok(natsOptions_SetExpectedHostname(options, access.server.host.c_str()), "TLS");
    if (access.authority.empty()) {
        trust_hosts_authorities(options);
    } else {
        require_ok(natsOptions_LoadCATrustedCertificates(options, access.authority.c_str()), access.authority);
    }
    if (!access.certificate.empty()) {
        require_ok(natsOptions_LoadCertificatesChain(options, access.certificate.c_str(), access.key.c_str()),
                   access.certificate);
    }
}

OwnedOptions options_for(const Access& access, const std::string& name) {
    natsOptions* options = nullptr;
    if (natsOptions_Create(&options) != NATS_OK) throw JudgeError("libnats did not start");
    OwnedOptions owned(options);
    require_ok(natsOptions_SetURL(options, access.server.url().c_str()), access.server.url());
    natsOptions_SetName(options, name.c_str());
    natsOptions_SetTimeout(options, answer_timeout_ms);
    natsOptions_SetWriteDeadline(options, 2 * answer_timeout_ms);
    natsOptions_SetPingInterval(options, answer_timeout_ms);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetReconnectWait(options, 250);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetIgnoreDiscoveredServers(options, true);  // only the address that was checked gets our credentials
    natsOptions_SetErrorHandler(                            // the default one prints
        options, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
    if (access.wants_tls()) set_tls(options, access);
    if (!access.token.empty()) natsOptions_SetToken(options, access.token.c_str());
    if (!access.user.empty()) natsOptions_SetUserInfo(options, access.user.c_str(), access.password.c_str());
    if (!access.credentials.empty()) {
        require_ok(natsOptions_SetUserCredentialsFromFiles(options, access.credentials.c_str(), nullptr),
                   access.credentials);
    }
    return owned;
}

bool is_refusal(natsStatus status) {
    return status == NATS_CONNECTION_AUTH_FAILED || contains(lower_case(cause_of(status)), "authorization violation");
}

[[noreturn]] void fail_to_connect(const Access& access, natsStatus status) {
    const std::string url = access.server.url();
    const std::string cause = cause_of(status);
    if (is_refusal(status)) {
        throw InputError(url + " refused us: the password, token or credentials are wrong or missing");
    }
    if (status == NATS_NO_SERVER || status == NATS_TIMEOUT) {
        throw JudgeError(fmt::format("no NATS server answers at {}; start one with nats-server -js", url));
    }
    // A server that dislikes our certificate just hangs up, which the library reports in several ways.
    if (access.wants_tls() || status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_REQUIRED) {
        throw InputError(
            fmt::format("TLS with {} failed ({}); check --queue-ca, --queue-cert and the host's name", url, cause));
    }
    throw JudgeError(fmt::format("cannot connect to {}: {}", url, cause));
}

// libnats 3.4 leaves out a signature that starts with a zero byte, as one in 256 does. A retry signs a new challenge.
OwnedConnection log_in(const Access& access, const std::string& name) {
    const OwnedOptions options = options_for(access, name);
    for (int attempts_left = access.credentials.empty() ? 1 : 4;;) {
        natsConnection* connection = nullptr;
        const natsStatus status = natsConnection_Connect(&connection, options.get());
        if (status == NATS_OK) return OwnedConnection(connection);
        if (--attempts_left == 0 || !is_refusal(status)) fail_to_connect(access, status);
    }
}

// A server that is stopping ends JetStream before it hangs up, and the library takes "no responders" for the same.
bool may_pass(jsErrCode code) {
    return code == jsErrCode{} || code == JSClusterNotAvailErr || code == JSNotEnabledErr ||
           code == JSNotEnabledForAccountErr;
}

std::string data_of(const natsMsg* message) {
    const auto size = static_cast<std::size_t>(natsMsg_GetDataLength(message));
    return size == 0 ? std::string() : std::string(natsMsg_GetData(message), size);
}

}  // namespace

std::optional<Message> Inbox::next(Duration patience) {
    natsMsg* raw = nullptr;
    const natsStatus status = natsSubscription_NextMsg(&raw, static_cast<natsSubscription*>(subscription_.get()),
                                                       std::chrono::ceil<std::chrono::milliseconds>(patience).count());
    if (status == NATS_NO_RESPONDERS) return Message{};
    if (status == NATS_TIMEOUT || status == NATS_SLOW_CONSUMER) return std::nullopt;
    if (status != NATS_OK) throw JudgeError("the server ended the connection; were the credentials changed?");
    const OwnedMessage owned(raw);
    const char* const reply = natsMsg_GetReply(raw);
    Message message{natsMsg_GetSubject(raw), reply != nullptr ? reply : "", data_of(raw)};
    jsMsgMetaData* details = nullptr;
    if (message.reply.starts_with("$JS.ACK.") && natsMsg_GetMetaData(&details, raw) == NATS_OK) {
        message.deliveries = details->NumDelivered;
        jsMsgMetaData_Destroy(details);
    }
    return message;
}

struct Connection::State {
    std::string url;
    OwnedConnection connection;
    OwnedContext jetstream;

    bool is_up() const {
        const natsConnStatus status = natsConnection_Status(connection.get());
        if (status == NATS_CONN_STATUS_CLOSED) {
            throw JudgeError(url + " ended the connection; were the credentials changed?");
        }
        return status == NATS_CONN_STATUS_CONNECTED;
    }

    // Returns false if the server says that what the call names does not exist.
    bool call(std::string_view what, const std::function<natsStatus(jsCtx*, jsErrCode*)>& action) const {
        if (!is_up()) throw Unreachable(url + " is out of reach");
        jsErrCode code{};
        const natsStatus status = action(jetstream.get(), &code);
        if (status == NATS_OK) return true;
        if (status == NATS_NOT_FOUND || code == JSStreamNotFoundErr || code == JSConsumerNotFoundErr ||
            code == JSNoMessageFoundErr) {
            return false;
        }
        const std::string message = fmt::format("{}: cannot {}: {}", url, what, cause_of(status));
        if (!may_pass(code) || status == NATS_MAX_PAYLOAD) throw JudgeError(message);
        throw Unreachable(message);
    }
};

Connection::Connection(const Access& access, const std::string& name) : state_(std::make_unique<State>()) {
    check_access(access);
    if (access.must_authenticate() && admits_strangers(access)) {
        refuse_open_server(access.server, "it lets anybody in");
    }
    state_->url = access.server.url();
    state_->connection = log_in(access, name);
    jsOptions settings;
    jsOptions_Init(&settings);
    settings.Wait = answer_timeout_ms;
    jsCtx* jetstream = nullptr;
    require_ok(natsConnection_JetStream(&jetstream, state_->connection.get(), &settings), "JetStream");
    state_->jetstream.reset(jetstream);
}

Connection::~Connection() = default;

bool admits_strangers(const Access& access) {
    const OwnedOptions options = options_for({.server = access.server, .authority = access.authority}, "gavel check");
    natsConnection* connection = nullptr;
    const natsStatus status = natsConnection_Connect(&connection, options.get());
    const OwnedConnection owned(connection);
    if (status == NATS_NO_SERVER || status == NATS_TIMEOUT) fail_to_connect(access, status);
    return status == NATS_OK;
}

const std::string& Connection::url() const {
    return state_->url;
}

bool Connection::is_up() const {
    return state_->is_up();
}

void Connection::send(const std::string& subject, std::string_view data, const std::string& reply) {
    natsConnection* const connection = state_->connection.get();
    if (natsConnection_Status(connection) != NATS_CONN_STATUS_CONNECTED) return;  // or it would arrive stale
    const auto size = static_cast<int>(data.size());
    const natsStatus status =
        reply.empty() ? natsConnection_Publish(connection, subject.c_str(), data.data(), size)
                      : natsConnection_PublishRequest(connection, subject.c_str(), reply.c_str(), data.data(), size);
    if (status == NATS_MAX_PAYLOAD) throw JudgeError(url() + ": a message is larger than the server's max_payload");
}

void Connection::acknowledge(const std::string& reply, Acknowledgement kind) {
    send(reply, kind == Acknowledgement::done ? "+ACK" : kind == Acknowledgement::still_working ? "+WPI" : "-NAK");
}

// The library's own fetch waits on one consumer, and a worker serves many.
void Connection::pull(const std::string& stream, const std::string& consumer, const std::string& reply) {
    send(fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", stream, consumer), R"({"batch":1,"no_wait":true})", reply);
}

void Connection::flush() {
    natsConnection* const connection = state_->connection.get();
    if (natsConnection_Status(connection) == NATS_CONN_STATUS_CONNECTED) natsConnection_FlushTimeout(connection, 1000);
}

Inbox Connection::listen(const std::string& subject) {
    natsSubscription* subscription = nullptr;
    const natsStatus status = natsConnection_SubscribeSync(&subscription, state_->connection.get(), subject.c_str());
    if (status != NATS_OK) throw JudgeError(fmt::format("{}: cannot subscribe: {}", url(), cause_of(status)));
    Inbox inbox;
    inbox.subscription_.reset(subscription, natsSubscription_Destroy);
    return inbox;
}

std::string Connection::request(const std::string& subject, std::string_view data) {
    natsMsg* answer = nullptr;
    state_->call("ask the client", [&](jsCtx*, jsErrCode*) {
        return natsConnection_Request(&answer, state_->connection.get(), subject.c_str(), data.data(),
                                      static_cast<int>(data.size()), answer_timeout_ms);
    });
    return data_of(OwnedMessage(answer).get());
}

void Connection::require_jetstream() {
    jsAccountInfo* account = nullptr;
    const natsStatus status = js_GetAccountInfo(&account, state_->jetstream.get(), nullptr, nullptr);
    if (status == NATS_OK) return jsAccountInfo_Destroy(account);
    throw JudgeError(
        fmt::format("{} offers us no JetStream ({}); start nats-server with -js", url(), cause_of(status)));
}

void Connection::add_stream(const std::string& name, const std::string& subjects) {
    const char* list[] = {subjects.c_str()};
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = name.c_str();
    config.Subjects = list;
    config.SubjectsLen = 1;
    config.Storage = js_FileStorage;
    state_->call("add a stream",
                 [&](jsCtx* js, jsErrCode* code) { return js_AddStream(nullptr, js, &config, nullptr, code); });
}

void Connection::remove_stream(const std::string& name) {
    state_->call("remove a stream",
                 [&](jsCtx* js, jsErrCode* code) { return js_DeleteStream(js, name.c_str(), nullptr, code); });
}

Words Connection::streams() {
    jsStreamNamesList* list = nullptr;
    state_->call("list streams", [&](jsCtx* js, jsErrCode* code) { return js_StreamNames(&list, js, nullptr, code); });
    const std::unique_ptr<jsStreamNamesList, Destroyer<jsStreamNamesList_Destroy>> owned(list);
    return list != nullptr ? Words(list->List, list->List + list->Count) : Words();
}

void Connection::add_consumer(const std::string& stream, const ConsumerPlan& plan) {
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = plan.name.c_str();
    config.FilterSubject = plan.filter.c_str();
    config.AckPolicy = js_AckExplicit;
    config.AckWait = nanoseconds_in(plan.lease);
    if (plan.push_to.empty()) {
        config.MaxAckPending = 1'000'000;  // the default would keep at most 1,000 processors busy
    } else {
        config.MaxAckPending = 64;
        config.DeliverSubject = plan.push_to.c_str();
        config.InactiveThreshold = nanoseconds_in(plan.expiry);
    }
    const bool found = state_->call("add a consumer", [&](jsCtx* js, jsErrCode* code) {
        // The server or the account may allow fewer, and does not say how many.
        for (;; config.MaxAckPending /= 2) {
            *code = {};
            const natsStatus status = js_AddConsumer(nullptr, js, stream.c_str(), &config, nullptr, code);
            if (*code != JSConsumerMaxPendingAckExcessErr || config.MaxAckPending == 1) return status;
        }
    });
    if (!found) throw JudgeError(fmt::format("{} has lost the stream {}", url(), stream));
}

bool Connection::has_consumer(const std::string& stream, const std::string& name) {
    jsConsumerInfo* consumer = nullptr;
    const bool found = state_->call("look at a consumer", [&](jsCtx* js, jsErrCode* code) {
        return js_GetConsumerInfo(&consumer, js, stream.c_str(), name.c_str(), nullptr, code);
    });
    jsConsumerInfo_Destroy(consumer);
    return found;
}

void Connection::store(const std::string& subject, std::string_view data, const std::string& id) {
    jsPubOptions options;
    jsPubOptions_Init(&options);
    if (!id.empty()) options.MsgId = id.c_str();
    const bool found = state_->call("store a message", [&](jsCtx* js, jsErrCode* code) {
        return js_Publish(nullptr, js, subject.c_str(), data.data(), static_cast<int>(data.size()), &options, code);
    });
    if (!found) throw Unreachable(url() + " has no stream for " + subject);
}

std::optional<std::string> Connection::load(const std::string& stream, const std::string& subject) {
    natsMsg* message = nullptr;
    const bool found = state_->call("read a message", [&](jsCtx* js, jsErrCode* code) {
        return js_GetLastMsg(&message, js, stream.c_str(), subject.c_str(), nullptr, code);
    });
    return found ? std::optional(data_of(OwnedMessage(message).get())) : std::nullopt;
}

}  // namespace gavel::cluster
