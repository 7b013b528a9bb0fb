#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "checker/problem/verdict.h"
#include "checker/support/error.h"

namespace gavel {

// Finished results by key, in an SQLite file under cache_folder("results"). Threads share one, and processes the
// file. A damaged file is started again with a warning; any other fault, such as a full disk, is a JudgeError.
class Store {
public:
    struct Text {
        std::string text;
        bool own = false;  // this Store saved it
    };

    explicit Store(Warn warn);
    ~Store();

    // Never what this Store saved itself: two students' equal programs are each run, whatever their order.
    std::optional<TestResult> find(const std::string& key);
    // Once this returns, the result survives a kill.
    void save(const std::string& key, const TestResult& result);
    // The same for what is no test's result. The text has no zero byte.
    std::optional<Text> find_text(const std::string& key);
    void save_text(const std::string& key, const std::string& text);
    // Unless this Store wrote it.
    void forget_earlier(const std::string& key);
    std::uint64_t count();
    // Forgets the results that were used longest ago, until the rest fit.
    void shrink_to(Bytes size);

    static Bytes size_on_disk();
    static void erase();

private:
    class Database;

    template <typename Action>
    auto with_database(Action action);

    Warn warn_;
    std::int64_t writer_;
    std::mutex mutex_;
    std::unique_ptr<Database> database_;
};

}  // namespace gavel
