#include "checker/support/error.h"

#include <cerrno>
#include <system_error>

namespace gavel {

std::string with_errno(std::string_view what) {
    const std::string cause = std::generic_category().message(errno);
    return std::string(what) + ": " + cause;
}

}  // namespace gavel
