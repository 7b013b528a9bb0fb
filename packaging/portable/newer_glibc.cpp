// Debian 12's static libraries call these functions, which glibc gained after 2.34. With ours, 2.34 is enough.

#include <dlfcn.h>
#include <link.h>
#include <sys/random.h>

#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <span>

#if __GLIBC_PREREQ(2, 36)
extern "C" void arc4random_buf(void* buffer, std::size_t size) noexcept {
    for (std::size_t filled = 0; filled < size;) {
        const ssize_t more = ::getrandom(static_cast<char*>(buffer) + filled, size - filled, 0);
        if (more < 0 && errno != EINTR) std::abort();
        if (more > 0) filled += static_cast<std::size_t>(more);
    }
}

extern "C" std::uint32_t arc4random() noexcept {
    std::uint32_t number = 0;
    arc4random_buf(&number, sizeof number);
    return number;
}
#endif

#if __GLIBC_PREREQ(2, 35)
// The unwinder asks this for the exception tables of the code at an address, and reads no other field.
extern "C" int _dl_find_object(void* address, dl_find_object* result) noexcept {
    struct Search {
        std::uintptr_t address;
        std::uintptr_t tables;
    } search{reinterpret_cast<std::uintptr_t>(address), 0};
    const auto look_in = [](dl_phdr_info* object, std::size_t, void* data) {
        auto& [wanted, tables] = *static_cast<Search*>(data);
        int holds_address = 0;
        tables = 0;
        for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
            const std::uintptr_t start = object->dlpi_addr + segment.p_vaddr;
            if (segment.p_type == PT_LOAD && wanted - start < segment.p_memsz) holds_address = 1;
            if (segment.p_type == PT_GNU_EH_FRAME) tables = start;
        }
        return holds_address;
    };
    if (::dl_iterate_phdr(look_in, &search) == 0) return -1;
    *result = {};
    result->dlfo_eh_frame = reinterpret_cast<void*>(search.tables);
    return 0;
}
#endif
