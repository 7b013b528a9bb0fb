#include "checker/sandbox/dialogue.h"

#include <poll.h>

#include <algorithm>
#include <span>

#include "checker/sandbox/live_program.h"
#include "checker/support/interrupt.h"

// Everything passes through us, rather than through one pair of pipes. So neither side can block the other by writing,
// or be killed by SIGPIPE, and we choose when each learns that the other has ended: that settles who ended first.
namespace gavel {
namespace {

using namespace std::chrono_literals;

// How long the interactor gets to reject what it has already read, before it hears that the submission has failed.
constexpr Duration last_word = 300ms;
// How long it then gets to end. The verdict is the submission's failure by now, unless the interactor breaks.
constexpr Duration time_to_leave = 700ms;
// A generous cost for waking the other side, which is not the submission's time.
constexpr Duration cost_of_a_turn = 100us;
constexpr Bytes most_unread = mebibytes(16);

// The start and the end of the conversation.
class Transcript {
public:
    void add(char speaker, std::string_view bytes) {
        if (bytes.size() > 2 * kept) {
            add(speaker, bytes.substr(0, kept));
            return add(speaker, bytes.substr(bytes.size() - kept));
        }
        if (speaker != speaker_ && !at_line_start_) put('\n');
        speaker_ = speaker;
        for (const char byte : bytes) {
            if (at_line_start_) {
                put(speaker);
                put(' ');
            }
            put(byte);
        }
    }

    std::string text() const {
        if (!cut_) return start_ + end_;
        return start_.substr(0, start_.rfind('\n') + 1) + "...\n" + end_.substr(end_.find('\n') + 1);
    }

private:
    static constexpr std::size_t kept = 2048;

    void put(char byte) {
        (start_.size() < kept ? start_ : end_) += byte;
        at_line_start_ = byte == '\n';
        if (end_.size() < 2 * kept) return;
        end_.erase(0, kept);
        cut_ = true;
    }

    std::string start_;
    std::string end_;
    char speaker_ = 0;
    bool at_line_start_ = true;
    bool cut_ = false;
};

// Waking a processor takes longer than a quick program's turn, and a relay that sleeps doubles the wakings. So we keep
// looking for a moment. Where that is in vain, as on a busy machine or with a slow program, we try ever more rarely.
class EagerPoll {
public:
    void wait(std::span<pollfd> watched, std::chrono::milliseconds timeout) {
        if (pause_left_ > 0) {
            --pause_left_;
        } else if (spin(watched)) {
            pause_ -= (pause_ + 7) / 8;
            return;
        } else {
            pause_left_ = pause_ = std::min(2 * pause_ + 1, longest_pause);
        }
        ::poll(watched.data(), watched.size(), static_cast<int>(timeout.count()));
    }

private:
    static constexpr Duration moment = 50us;
    static constexpr int longest_pause = 1000;

    static bool spin(std::span<pollfd> watched) {
        for (const Clock::time_point start = Clock::now(); since(start) < moment;) {
            if (::poll(watched.data(), watched.size(), 0) != 0) return true;
        }
        return false;
    }

    int pause_ = 0;  // in waits
    int pause_left_ = 0;
};

struct Side : LiveProgram {
    Side(Speaker speaker, Deadline deadline, char transcript_mark)
        : LiveProgram(speaker.helper, speaker.request, deadline), mark(transcript_mark) {}

    char mark;
};

class Relay {
public:
    Relay(Speaker submission, Speaker interactor, const Approves& approves, Duration grace)
        : approves_(approves),
          limits_(submission.request.limits),
          grace_(grace),
          wall_(limits_.wall() + grace),
          interactor_wall_(interactor.request.limits.wall()),
          interactor_(interactor, {longest() + interactor_wall_, wall_ + tool_limits.idle}, '<'),
          submission_(submission, {longest()}, '>') {}

    Dialogue run() {
        while (!submission_.result || !interactor_.result) {
            wait_for_news();
            enforce_limits();
            pass_on_endings();
        }
        listen(submission_, interactor_);
        listen(interactor_, submission_);
        interactor_.result->waited += stalled_;
        const bool said_too_much = submission_.result->succeeded() && submission_.said > limits_.output;
        if (flooded_ || said_too_much) submission_.result->ending = Ending::output_limit;
        return {.submission = *submission_.result,
                .interactor = *interactor_.result,
                .interactor_ended_first = interactor_first_,
                .interactor_approved = approved_,
                .interactor_dismissed = interactor_.stopped && submission_failed() && !kept_waiting_,
                .transcript = transcript_.text(),
                .turns = turns_,
                .delay = delay()};
    }

private:
    Duration longest() const { return wall_ + 10min; }
    Duration credit_for_turns() const { return std::min(turns_ * cost_of_a_turn, limits_.wall()); }
    bool submission_failed() const { return submission_.result && !submission_.result->succeeded(); }

    Duration delay() const {
        const RunResult& interactor = *interactor_.result;
        const Duration overtime = std::max(interactor.wall - submission_.result->wall, Duration{});
        const Duration taken = std::max(interactor.waited + interactor.cpu - overtime, Duration{});
        return submission_.result->waited + taken - grace_ - credit_for_turns();
    }

    void wait_for_news() {
        pollfd watched[7] = {{interrupt_fd(), POLLIN, 0}};
        pollfd* next = watched + 1;
        for (const auto& [side, other] : {std::pair{&interactor_, &submission_}, {&submission_, &interactor_}}) {
            *next++ = {other->unread.size() < most_unread.count ? side->from.get() : -1, POLLIN, 0};
            *next++ = {side->unread.empty() ? -1 : side->to.get(), POLLOUT, 0};
            *next++ = {side->result ? -1 : side->helper.fd(), POLLIN, 0};
        }
        poll_.wait(watched, 20ms);
        // While we are stopped or starved both sides wait for us, which is nobody's time.
        if (const Duration away = since(std::exchange(last_look_, Clock::now())); away > 100ms) stalled_ += away;
        throw_if_interrupted();
        if (watched[1].revents != 0) listen(interactor_, submission_);
        if (watched[4].revents != 0) listen(submission_, interactor_);
        interactor_.deliver();
        submission_.deliver();
        if (watched[3].revents != 0) {
            interactor_.result = interactor_.helper.finish();
            interactor_first_ = !told_interactor_ && !interactor_.stopped;
            approved_ = approves_(*interactor_.result);
        }
        if (watched[6].revents != 0) {
            submission_.result = submission_.helper.finish();
            submission_ended_ = Clock::now();
            // If the interactor then fails to end too, it was the one that did not answer.
            kept_waiting_ = submission_.result->ending == Ending::wall_limit && !flooded_ &&
                            since(interactor_.last_active) > time_to_leave;
        }
    }

    void listen(Side& side, Side& other) {
        const std::size_t waiting = other.unread.size();
        if (side.listen(other.unread) == 0) return;
        // A side that talks on while its earlier words lie unread is not waiting for an answer.
        const bool in_turn = side.unread.empty() && waiting == 0;
        if (std::exchange(last_speaker_, side.mark) != side.mark && in_turn) ++turns_;
        transcript_.add(side.mark, std::string_view(other.unread).substr(waiting));
    }

    void enforce_limits() {
        if (submission_.result) {
            const Duration patience = submission_failed() ? last_word + time_to_leave : interactor_wall_;
            if (since(submission_ended_) > patience) interactor_.stop();
            return;
        }
        // What still waits with us is not counted, as a pipe would have held it back.
        flooded_ = flooded_ || submission_.said > limits_.output + Bytes{interactor_.unread.size()};
        const bool overdue = since(start_) - stalled_ > wall_ + credit_for_turns();
        if ((interactor_first_ && !approved_) || flooded_ || overdue) submission_.stop();
    }

    // A side that closes its output and lives on is heard to have ended too, after a pause.
    void pass_on_endings() {
        if (submission_failed() && since(submission_ended_) > last_word) {
            interactor_.unread.clear();
            submission_.from.close();
        }
        if (!submission_.from && interactor_.unread.empty() && !told_interactor_) {
            const auto& result = submission_.result;
            const bool sure = result && (result->succeeded() || submission_.stopped);
            told_interactor_ = sure || since(submission_.fell_silent) > last_word;
            if (told_interactor_) interactor_.to.close();
        }
        if (!interactor_.from && submission_.unread.empty() &&
            (interactor_.result || since(interactor_.fell_silent) > last_word)) {
            submission_.to.close();
        }
    }

    const Approves& approves_;
    Limits limits_;
    Duration grace_;
    Duration wall_;
    Duration interactor_wall_;  // counted from the end of the submission
    Side interactor_;
    Side submission_;
    Transcript transcript_;
    EagerPoll poll_;
    Clock::time_point start_ = Clock::now();
    Clock::time_point submission_ended_{};
    Clock::time_point last_look_ = start_;
    Duration stalled_{};
    std::int64_t turns_ = 0;
    char last_speaker_ = 0;
    bool told_interactor_ = false;
    bool interactor_first_ = false;
    bool approved_ = false;
    bool flooded_ = false;
    bool kept_waiting_ = false;
};

}  // namespace

Dialogue hold_dialogue(Speaker submission, Speaker interactor, const Approves& approves, Duration grace) {
    return Relay(submission, interactor, approves, grace).run();
}

}  // namespace gavel
