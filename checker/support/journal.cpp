#include "checker/support/journal.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <set>
#include <thread>

#include "checker/support/interrupt.h"
#include "checker/support/manifest.h"
#include "checker/support/text.h"

namespace gavel::journal {
namespace {

// This, and then the three fields of each step. A zero byte ends each, as a name may hold any other.
constexpr std::string_view heading = "gavel-change 1";

Path file_in(const Path& folder) {
    return folder / staging_name / "journal";
}

Path draft_of(const Path& folder, const Step& step) {
    return folder / staging_name / step.draft;
}

fs::file_type type_of(const Path& path) {
    std::error_code ignored;
    return fs::symlink_status(path, ignored).type();
}

// A journal may come with a download. A step must stay in its folder, make no link, and plant nothing for git to run.
void require_harmless(const Path& folder, const std::vector<Step>& steps) {
    const Path root = fs::canonical(folder);
    std::set<Path> parents;
    for (const Step& step : steps) {
        const Path name = step.name;
        bool harmless = is_inner_name(name) && lower_case(name.filename().native()) != ".git" &&
                        step.draft.find_first_not_of("0123456789") == std::string::npos;
        if (harmless && parents.insert(name.parent_path()).second) {
            std::error_code error;
            const Path parent = fs::weakly_canonical(root / name.parent_path(), error).lexically_relative(root);
            harmless = !error && std::none_of(parent.begin(), parent.end(), [](const Path& part) {
                return part != "." && part.native().starts_with('.');
            });
        }
        if (harmless && !step.draft.empty()) {
            const fs::file_type type = type_of(draft_of(folder, step));
            harmless = type == fs::file_type::regular || type == fs::file_type::not_found;
        }
        if (!harmless) throw InputError(in_quotes(step.name) + " is no ordinary file within " + folder.string());
    }
}

std::vector<Step> read_steps(const Path& folder) {
    const std::string text = read_file(file_in(folder), mebibytes(512));
    const std::vector<std::string_view> fields = split(text, '\0');
    if (fields.size() % 3 != 2 || fields.front() != heading) {
        throw InputError("its journal is damaged, or from a newer Gavel");
    }
    std::vector<Step> steps;
    for (std::size_t at = 1; at + 1 < fields.size(); at += 3) {
        steps.push_back({std::string(fields[at]), std::string(fields[at + 1]), std::string(fields[at + 2])});
    }
    require_harmless(folder, steps);
    return steps;
}

void move_file(const Path& from, const Path& to) {
    if (::rename(from.c_str(), to.c_str()) != 0) throw JudgeError(with_errno(to.string() + ": cannot write"));
}

void remove_file(const Path& path) {
    if (::unlink(path.c_str()) != 0) throw JudgeError(with_errno(path.string() + ": cannot remove"));
}

// Does nothing the second time.
void take(const Path& folder, const Step& step, const Warn& warn) {
    const Path path = folder / step.name;
    const std::string stamp = stamp_of(path);
    const bool edited = !stamp.empty() && stamp != step.stamp;
    if (step.draft.empty()) {
        if (edited) warn(path.string() + " was to be removed, but stays because it has changed");
        if (!edited && !stamp.empty()) remove_file(path);
        return;
    }
    if (type_of(draft_of(folder, step)) == fs::file_type::not_found) return;
    if (edited) {
        const Path kept = name_to_keep(path, true);
        move_file(path, kept);
        warn(fmt::format("{} has changed meanwhile; that version is now {}", path.string(), kept.string()));
    }
    if (stamp.empty() && contains(step.name, "/")) make_folder(path.parent_path());
    move_file(draft_of(folder, step), path);
}

// Takes back new files, and the folders that they leave empty.
void undo(const Path& folder, const std::vector<Step>& steps, const std::set<Path>& new_folders) {
    for (const Step& step : steps) {
        if (step.stamp.empty() && !step.draft.empty() && type_of(draft_of(folder, step)) == fs::file_type::not_found) {
            move_file(folder / step.name, draft_of(folder, step));
        }
    }
    for (auto made = new_folders.rbegin(); made != new_folders.rend(); ++made) ::rmdir(made->c_str());
    remove_file(file_in(folder));
}

}  // namespace

std::string stamp_of(const Path& path) {
    struct stat status {};
    if (::lstat(path.c_str(), &status) != 0) return "";
    return fmt::format("{} {}.{}", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec);
}

Path name_to_keep(const Path& path, bool is_test) {
    for (int copy = 1;; ++copy) {
        const std::string number = copy == 1 ? "" : std::to_string(copy);
        Path name = path;
        name.replace_filename(
            is_test ? fmt::format("{}.edited{}", path.filename().string(), number)
                    : fmt::format("{}.kept{}{}", path.stem().string(), number, path.extension().string()));
        if (stamp_of(name).empty()) return name;
    }
}

Fd lock(const Path& folder, std::chrono::seconds patience) {
    Fd fd(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    const auto deadline = std::chrono::steady_clock::now() + patience;
    while (::flock(fd.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        if (std::chrono::steady_clock::now() >= deadline) {
            throw InputError(folder.string() + ": another gavel is writing here");
        }
        throw_if_interrupted();
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return fd;
}

bool is_pending(const Path& folder) {
    return type_of(folder / staging_name) == fs::file_type::directory && !stamp_of(file_in(folder)).empty();
}

void land(const Path& folder, std::vector<Step> steps, const Warn& warn) {
    require_harmless(folder, steps);
    // Only new names take room on the disk. They go first, as they alone can be taken back.
    const auto is_new = [](const Step& step) { return step.stamp.empty(); };
    const auto others = std::stable_partition(steps.begin(), steps.end(), is_new);
    std::string text = std::string(heading) + '\0';
    std::set<Path> new_folders;
    for (const Step& step : steps) {
        for (const std::string* field : {&step.name, &step.draft, &step.stamp}) text.append(*field).push_back('\0');
        for (Path above = Path(step.name).parent_path(); !above.empty(); above = above.parent_path()) {
            if (!stamp_of(folder / above).empty()) break;
            new_folders.insert(folder / above);
        }
    }
    write_file(file_in(folder), text);
    auto step = steps.begin();
    try {
        for (; step != steps.end(); ++step) take(folder, *step, warn);
        remove_file(file_in(folder));
    } catch (const std::runtime_error& error) {
        const std::string unfinished =
            folder.string() + " is half changed, and the next gavel command that uses it will finish the change";
        if (step > others || step == steps.end()) throw JudgeError(fmt::format("{}; {}", error.what(), unfinished));
        in_context(unfinished, [&] { undo(folder, steps, new_folders); });
        throw;
    }
}

void recover(const Path& folder, const Warn& warn) {
    const Path staging = folder / staging_name;
    if (is_pending(folder)) {
        try {
            for (const Step& step : read_steps(folder)) take(folder, step, warn);
            remove_file(file_in(folder));
        } catch (const std::runtime_error& error) {
            throw InputError(fmt::format(
                "{}: a gavel command was stopped while it changed these files, and its change cannot be finished: {}. "
                "Mend that, or remove {} and run that command again",
                folder.string(), error.what(), staging.string()));
        }
        warn(folder.string() +
             ": a gavel command was stopped while it changed these files; its change is now finished");
    }
    std::error_code ignored;
    fs::remove_all(staging, ignored);
}

}  // namespace gavel::journal
