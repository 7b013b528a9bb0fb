#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "checker/support/error.h"
#include "checker/support/file.h"
#include "checker/support/text.h"
#include "checker/support/units.h"

namespace gavel {

// A YAML value that knows its place, so that every error reads "file:line: key.path: cause". All throw InputError.
// Refused: over 1 MiB, 32 levels or 100,000 values (aliases expanded), invalid UTF-8, duplicate keys, two documents.
class Yaml {
public:
    static Yaml load(const Path& file);
    static Yaml parse(std::string_view text, const std::string& file_name);

    // False for an absent key and for an empty value.
    explicit operator bool() const { return kind_ != Kind::null; }
    bool is_scalar() const { return kind_ == Kind::scalar; }
    bool is_list() const { return kind_ == Kind::list; }
    bool is_map() const { return kind_ == Kind::map; }

    // An absent key gives a false value, which can itself be indexed.
    const Yaml& operator[](std::string_view key) const;
    const Yaml& required(std::string_view key) const;
    const std::vector<Yaml>& items() const;    // of a list; none for a false value
    const std::vector<Yaml>& entries() const;  // of a map, in the file's order; none for a false value
    const std::string& key() const { return key_; }

    const std::string& text() const;
    bool boolean() const;
    double number() const;
    std::uint64_t count(std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) const;
    Duration duration() const;
    Bytes size() const;
    const std::string& choice(const Words& allowed) const;
    // A list of scalars, or one scalar split by split_words(); none for a false value.
    Words words() const;
    Words choices(const Words& allowed) const;  // those words, each of which must be allowed

    void warn_of_unknown_keys(const Words& known, const Warn& warn) const;
    std::string place() const;  // "problem.yaml:4: limits.memory"
    [[noreturn]] void fail(std::string_view cause) const;

private:
    enum class Kind { null, scalar, list, map };
    class Reader;

    Kind kind_ = Kind::null;
    std::string file_;
    int line_ = 1;
    std::string path_;
    std::string key_;
    std::string text_;
    std::vector<Yaml> children_;
};

}  // namespace gavel
