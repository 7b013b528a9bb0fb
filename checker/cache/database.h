#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "checker/support/error.h"
#include "checker/support/file.h"

namespace gavel {

// The SQLite file under the store. Threads share one, and processes the file, which may be removed at any moment.
// A damaged file is started again with a warning; any other fault, such as a full disk, is a JudgeError.
class Database {
public:
    struct Row {
        std::string bytes;
        bool earlier = false;  // another Database wrote it
    };

    explicit Database(Warn warn);
    ~Database();

    std::optional<Row> find(const std::string& key);
    // Once this returns, the row survives a kill.
    void save(const std::string& key, const std::string& bytes);
    void forget(const std::string& key);
    std::uint64_t count();
    // Forgets the rows that were used longest ago, until the rest fit.
    void shrink_to(Bytes size);

    static Path file();
    static Bytes size_on_disk();
    static void erase();

private:
    class Connection;

    template <typename Action>
    auto connected(Action action);

    Warn warn_;
    std::int64_t writer_;
    std::mutex mutex_;
    std::unique_ptr<Connection> connection_;
};

}  // namespace gavel
