#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <thread>

#include "checker/support/error.h"
#include "checker/support/text.h"
#include "cluster/access.h"

// All that Gavel asks of NATS and JetStream. No other file includes libnats.
namespace gavel::cluster {

// The server did not answer, and may later.
class Unreachable : public JudgeError {
public:
    using JudgeError::JudgeError;
};

struct Message {
    std::string subject;
    std::string reply;  // for a consumer's message, where its acknowledgement goes
    std::string data;
    std::uint64_t deliveries = 0;  // this one included; 0 unless a consumer sent it
};

enum class Acknowledgement { done, still_working, give_back };

struct ConsumerPlan {
    std::string name;
    std::string filter;
    Duration lease{};  // a message that is not acknowledged in this time is delivered again
    // Without these it is pulled from. With them the server removes it once nobody has listened for that long.
    std::string push_to;
    Duration expiry{};
};

// A subscription. It must not outlive its connection.
class Inbox {
public:
    // Nothing if none came in time. The server's notices, such as "no messages", come with no data.
    std::optional<Message> next(Duration patience);

private:
    friend class Connection;
    std::shared_ptr<void> subscription_;
};

// Connects again by itself for as long as it lives. Threads share one.
class Connection {
public:
    // Throws InputError if either side refuses the other, and JudgeError if there is no server.
    Connection(const Access& access, const std::string& name);
    ~Connection();

    const std::string& url() const;
    // Throws JudgeError once the server has turned us away for good.
    bool is_up() const;

    // These are lost if the server is away.
    void send(const std::string& subject, std::string_view data, const std::string& reply = "");
    void acknowledge(const std::string& reply, Acknowledgement kind);
    // Has one message of the consumer, or a notice that there is none, sent to `reply`.
    void pull(const std::string& stream, const std::string& consumer, const std::string& reply);
    void flush();

    Inbox listen(const std::string& subject);

    // The rest throw Unreachable, and JudgeError for what trying again will not mend. Each may be repeated.
    std::string request(const std::string& subject, std::string_view data);
    void require_jetstream();
    void add_stream(const std::string& name, const std::string& subjects);
    void remove_stream(const std::string& name);
    Words streams();
    void add_consumer(const std::string& stream, const ConsumerPlan& plan);
    bool has_consumer(const std::string& stream, const std::string& name);
    // Returns once the stream holds it. The server drops a repeat with the same `id`, if there is one.
    void store(const std::string& subject, std::string_view data, const std::string& id = "");
    std::optional<std::string> load(const std::string& stream, const std::string& subject);

private:
    struct State;
    std::unique_ptr<State> state_;
};

// Whether the server lets in somebody who shows no credentials.
bool admits_strangers(const Access& access);

// Told how long the server has failed to answer. It throws to stop the trying.
using Patience = std::function<void(Duration)>;

template <typename Action>
auto persist(const Patience& patience, const Action& action) {
    for (const auto start = Clock::now();; std::this_thread::sleep_for(std::chrono::milliseconds(100))) {
        try {
            return action();
        } catch (const Unreachable&) {
            patience(since(start));
        }
    }
}

}  // namespace gavel::cluster
