#include "cli/queue/flags.h"

#include "checker/support/error.h"

namespace gavel::cli {

Flags server_flags() {
    return {{"queue", "URL", "the NATS server that joins clients and workers: nats://HOST:PORT or tls://HOST:PORT"},
            {"queue-token-file", "FILE", "holds the server's token (or set GAVEL_QUEUE_TOKEN)"},
            {"queue-user", "NAME", "log in to the server as this user (or set GAVEL_QUEUE_USER)"},
            {"queue-password-file", "FILE", "holds that user's password (or set GAVEL_QUEUE_PASSWORD)"},
            {"queue-creds", "FILE", "a NATS credentials file"},
            {"queue-ca", "FILE", "use TLS, and trust this authority's certificates"},
            {"queue-cert", "FILE", "use TLS, and show the server this certificate"},
            {"queue-key", "FILE", "that certificate's private key"},
            {"queue-allow-anonymous", "", "use a server on another machine even if it lets anybody in"}};
}

Flags queue_flags() {
    return server_flags() +
           Flags{{"queue-wait", "TIME", "how long to wait for a first worker (default: 5 s)"},
                 {"queue-lease", "TIME", "a worker that is silent for this long loses its job (default: 10 s)"}};
}

std::vector<Path> credential_files(const Arguments& arguments) {
    std::vector<Path> files;
    for (const char* flag : {"queue-token-file", "queue-password-file", "queue-creds", "queue-key"}) {
        if (const auto file = arguments.text(flag)) files.emplace_back(*file);
    }
    return files;
}

bool wants_queue(const Arguments& arguments) {
    if (arguments.has("queue")) return true;
    for (const auto& [name, value] : arguments.flags) {
        if (name.starts_with("queue-")) throw InputError("--" + name + " needs --queue URL");
    }
    return false;
}

}  // namespace gavel::cli
