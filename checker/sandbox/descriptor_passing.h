#pragma once

#include <sys/socket.h>

#include <cerrno>
#include <cstring>
#include <string_view>
#include <vector>

#include "checker/sandbox/protocol.h"

namespace gavel {

// One call of sendmsg, with its result.
inline ssize_t send_with_descriptors(int socket, std::string_view bytes, const std::vector<int>& descriptors) {
    if (descriptors.size() > protocol::most_descriptors) {
        errno = EMSGSIZE;
        return -1;
    }
    iovec data{const_cast<char*>(bytes.data()), bytes.size()};
    alignas(cmsghdr) char control[CMSG_SPACE(protocol::most_descriptors * sizeof(int))] = {};
    msghdr header{.msg_iov = &data, .msg_iovlen = 1};
    if (!descriptors.empty()) {
        const std::size_t size = descriptors.size() * sizeof(int);
        header.msg_control = control;
        header.msg_controllen = CMSG_SPACE(size);
        cmsghdr* const rights = CMSG_FIRSTHDR(&header);
        *rights = {.cmsg_len = CMSG_LEN(size), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
        std::memcpy(CMSG_DATA(rights), descriptors.data(), size);
    }
    return ::sendmsg(socket, &header, MSG_NOSIGNAL);
}

}  // namespace gavel
