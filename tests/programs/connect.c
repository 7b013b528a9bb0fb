// connect PORT: connects to that port of the loopback address.
#include "bounded.h"

#include <netinet/in.h>
#include <sys/socket.h>

int main(int argc, char** argv) {
    need(argc == 2, "usage");
    const struct sockaddr_in address = {.sin_family = AF_INET,
                                        .sin_port = htons((uint16_t)number(argv[1], 65535)),
                                        .sin_addr = {htonl(INADDR_LOOPBACK)}};
    need(connect(socket(AF_INET, SOCK_STREAM, 0), (const struct sockaddr*)&address, sizeof address) == 0, "connect");
    return 0;
}
