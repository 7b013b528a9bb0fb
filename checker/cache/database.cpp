#include "checker/cache/database.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sqlite3.h>
#include <sys/file.h>

#include <cstring>
#include <ctime>
#include <map>
#include <random>

#include "checker/support/hash.h"
#include "checker/support/installation.h"
#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// Waiting for the disk would take longer than most tests. A power cut may damage the file, which is then rebuilt.
// A write-ahead log would need shared memory, which machines that share a home folder do not have.
constexpr const char* store_setup = R"(
    PRAGMA auto_vacuum = INCREMENTAL;
    PRAGMA synchronous = OFF;
    PRAGMA journal_mode = TRUNCATE;
    CREATE TABLE IF NOT EXISTS results (
        key TEXT PRIMARY KEY, used INTEGER NOT NULL, writer INTEGER NOT NULL, checksum TEXT NOT NULL,
        result TEXT NOT NULL);
)";

class DamagedStore : public JudgeError {
public:
    using JudgeError::JudgeError;
};

// SQLite's own locks cover neither making a file nor removing it.
Fd lock_store_folder() {
    Fd fd(::open(cache_folder("results").c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    while (fd && ::flock(fd.get(), LOCK_EX) != 0 && errno == EINTR) throw_if_interrupted();
    return fd;
}

// SQLite notices damage to its structure, but not to a value, and that could turn one verdict into another.
std::string checksum_of(std::string_view key, std::string_view result) {
    return Hasher().add(key).add(result).hex().substr(0, 16);
}

int wait_for_other_writer(void* /*context*/, int attempts) {
    constexpr int patience = 30'000;
    ::sqlite3_sleep(2);
    return attempts < patience && !interrupted() ? 1 : 0;
}

}  // namespace

class Database::Connection {
public:
    Connection() {
        const Fd lock = lock_store_folder();
        sqlite3* handle = nullptr;
        const int status = ::sqlite3_open(file().c_str(), &handle);
        handle_.reset(handle);
        check(status);
        ::sqlite3_busy_handler(handle, wait_for_other_writer, nullptr);
        check(::sqlite3_exec(handle, store_setup, nullptr, nullptr, nullptr));
    }

    bool was_removed() const {
        int moved = 0;
        ::sqlite3_file_control(handle_.get(), "main", SQLITE_FCNTL_HAS_MOVED, &moved);
        return moved != 0;
    }

    // Runs one statement to its end, and returns its last row, if any.
    template <typename... Values>
    Words query(std::string_view sql, const Values&... values) {
        const std::unique_ptr<sqlite3_stmt, decltype(&::sqlite3_reset)> statement(prepared(sql), ::sqlite3_reset);
        [[maybe_unused]] int position = 0;
        (check(bind(statement.get(), ++position, values)), ...);
        Words row;
        int status = SQLITE_OK;
        while ((status = ::sqlite3_step(statement.get())) == SQLITE_ROW) row = read_row(statement.get());
        if (status != SQLITE_DONE) check(status);
        return row;
    }

    std::int64_t number(std::string_view sql) { return std::stoll(query(sql).at(0)); }

private:
    struct Closer {
        void operator()(sqlite3* handle) const { ::sqlite3_close(handle); }
        void operator()(sqlite3_stmt* statement) const { ::sqlite3_finalize(statement); }
    };

    static int bind(sqlite3_stmt* statement, int position, std::int64_t value) {
        return ::sqlite3_bind_int64(statement, position, value);
    }

    static int bind(sqlite3_stmt* statement, int position, const std::string& value) {
        return ::sqlite3_bind_text64(statement, position, value.data(), value.size(), SQLITE_STATIC, SQLITE_UTF8);
    }

    static Words read_row(sqlite3_stmt* statement) {
        Words row;
        for (int column = 0; column < ::sqlite3_column_count(statement); ++column) {
            const auto* const text = reinterpret_cast<const char*>(::sqlite3_column_text(statement, column));
            row.emplace_back(text != nullptr ? text : "",
                             static_cast<std::size_t>(::sqlite3_column_bytes(statement, column)));
        }
        return row;
    }

    sqlite3_stmt* prepared(std::string_view sql) {
        auto& kept = statements_[sql];
        if (!kept) {
            sqlite3_stmt* statement = nullptr;
            check(::sqlite3_prepare_v2(handle_.get(), sql.data(), static_cast<int>(sql.size()), &statement, nullptr));
            kept.reset(statement);
        }
        return kept.get();
    }

    void check(int status) const {
        if (status == SQLITE_OK) return;
        throw_if_interrupted();
        const int cause = ::sqlite3_system_errno(handle_.get());
        const std::string fault = fmt::format("{}: {}", file().string(), ::sqlite3_errmsg(handle_.get()));
        // Our statements are fixed, so SQLITE_ERROR means that the tables are not ours.
        if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB || status == SQLITE_ERROR) throw DamagedStore(fault);
        const bool from_system = (status == SQLITE_IOERR || status == SQLITE_CANTOPEN) && cause != 0;
        throw JudgeError(fmt::format(
            "cannot store results in {}{}; make room on the disk, run `gavel cache clear`, or set XDG_CACHE_HOME to "
            "another place",
            fault, from_system ? fmt::format(" ({})", std::strerror(cause)) : ""));
    }

    std::unique_ptr<sqlite3, Closer> handle_;
    std::map<std::string_view, std::unique_ptr<sqlite3_stmt, Closer>> statements_;  // by their literal text
};

template <typename Action>
auto Database::connected(Action action) {
    constexpr int most_tries = 5;
    const std::lock_guard lock(mutex_);
    for (int tries = 1;; ++tries) {
        try {
            if (!connection_ || connection_->was_removed()) connection_ = std::make_unique<Connection>();
            return action(*connection_);
        } catch (const JudgeError& error) {
            if (tries == most_tries) throw;
            const bool was_cleared = connection_ && connection_->was_removed();
            connection_.reset();
            if (was_cleared || dynamic_cast<const DamagedStore*>(&error) == nullptr) continue;
            warn_(fmt::format("the store of results is damaged, and is being rebuilt ({})", error.what()));
            erase();
        }
    }
}

Database::Database(Warn warn) : warn_(std::move(warn)) {
    std::random_device random;
    writer_ = std::uniform_int_distribution<std::int64_t>()(random);
}

Database::~Database() = default;

std::optional<Database::Row> Database::find(const std::string& key) {
    return connected([&](Connection& connection) -> std::optional<Row> {
        Words found = connection.query("SELECT result, checksum, writer = ? FROM results WHERE key = ?", writer_, key);
        if (found.empty()) return std::nullopt;
        if (found[1] != checksum_of(key, found[0])) throw DamagedStore("a result does not match its checksum");
        // To the hour is near enough, and spares a regrade most of its writes.
        connection.query("UPDATE results SET used = ?1 WHERE key = ?2 AND used < ?1 - 3600", std::time(nullptr), key);
        return Row{std::move(found[0]), found[2] != "1"};
    });
}

void Database::save(const std::string& key, const std::string& bytes) {
    const std::string sum = checksum_of(key, bytes);
    connected([&](Connection& connection) {
        connection.query("REPLACE INTO results VALUES (?, ?, ?, ?, ?)", key, std::time(nullptr), writer_, sum, bytes);
    });
}

void Database::forget(const std::string& key) {
    connected([&](Connection& connection) { connection.query("DELETE FROM results WHERE key = ?", key); });
}

std::uint64_t Database::count() {
    return static_cast<std::uint64_t>(
        connected([](Connection& connection) { return connection.number("SELECT count(*) FROM results"); }));
}

void Database::shrink_to(Bytes size) {
    connected([&](Connection& connection) {
        for (;;) {
            const std::int64_t taken = connection.number("PRAGMA page_count") * connection.number("PRAGMA page_size");
            const std::int64_t rows = connection.number("SELECT count(*) FROM results");
            const std::int64_t excess = taken - static_cast<std::int64_t>(size.count);
            if (excess <= 0 || rows == 0) break;
            connection.query(
                "DELETE FROM results WHERE rowid IN (SELECT rowid FROM results ORDER BY used, rowid LIMIT ?)",
                std::max(rows * excess / taken, rows / 20) + 1);
            connection.query("PRAGMA incremental_vacuum");
        }
    });
}

// The number is that of the table's form, so that Gavels of different ages can share one cache.
Path Database::file() {
    return cache_folder("results") / "results-1.sqlite";
}

Bytes Database::size_on_disk() {
    Bytes total;
    for (const Path& part : list_folder(cache_folder("results"))) {
        std::error_code gone;
        const std::uintmax_t size = fs::file_size(part, gone);
        if (!gone) total.count += size;
    }
    return total;
}

void Database::erase() {
    const Fd lock = lock_store_folder();
    for (const Path& part : list_folder(cache_folder("results"))) {
        std::error_code gone;
        fs::remove_all(part, gone);
    }
}

}  // namespace gavel
