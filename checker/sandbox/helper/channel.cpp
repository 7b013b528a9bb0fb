#include "checker/sandbox/helper/channel.h"

#include <sys/socket.h>

#include "checker/sandbox/system_call.h"

namespace gavel::helper {

std::optional<Received> receive(std::size_t head_size) {
    static char buffer[protocol::largest_message];
    for (;;) {
        iovec data{buffer, sizeof buffer};
        alignas(cmsghdr) char control[CMSG_SPACE(protocol::most_descriptors * sizeof(int))];
        msghdr header{.msg_iov = &data, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
        const ssize_t size = ::recvmsg(protocol::socket_fd, &header, MSG_CMSG_CLOEXEC);
        if (size < 0 && errno == EINTR) continue;
        if (size <= 0) return std::nullopt;
        if (static_cast<std::size_t>(size) < head_size) continue;
        if ((header.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0) throw std::runtime_error("a message was cut short");
        Received received{{{buffer, static_cast<std::size_t>(size)}, head_size}, {}};
        if (const cmsghdr* const rights = CMSG_FIRSTHDR(&header)) {
            for (std::size_t at = 0; CMSG_LEN(at) < rights->cmsg_len; at += sizeof(int)) {
                int fd = -1;
                std::memcpy(&fd, CMSG_DATA(rights) + at, sizeof fd);
                received.descriptors.emplace_back(fd);
            }
        }
        return received;
    }
}

void send(const protocol::Message& message) {
    checked(::write(protocol::socket_fd, message.bytes().data(), message.bytes().size()), "answer gavel");
}

void send_fault(const char* what) noexcept {
    try {
        protocol::Message reply = protocol::Message::of(protocol::Reply{});
        reply.add(protocol::Field::fault, what);
        send(reply);
    } catch (const std::exception&) {
        // Gavel has gone, so nobody is left to tell.
    }
}

}  // namespace gavel::helper
