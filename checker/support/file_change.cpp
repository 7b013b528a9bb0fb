#include "checker/support/file_change.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "checker/support/interrupt.h"

namespace gavel {
namespace {

// The draft is no name that the user knows.
void write_draft(const Path& draft, const Path& path, const FileChange::Writer& writer) {
    try {
        writer(draft);
    } catch (const JudgeError& error) {
        throw JudgeError(replace_all(error.what(), draft.native(), path.native()));
    }
    std::error_code absent;
    const fs::file_status old = fs::status(path, absent);
    if (!absent) fs::permissions(draft, old.permissions() & fs::perms::all, absent);
}

void finish_if_pending(const Path& folder, const Warn& warn) {
    if (!journal::is_pending(folder)) return;
    const Fd lock = journal::lock(folder, ChangeOptions().patience);
    journal::recover(folder, warn);
}

void finish_in_inner_folders(const Path& folder, const Warn& warn) {
    // A folder with two links has no folder in it, which spares the listing of a long one.
    std::error_code error;
    if (fs::hard_link_count(folder, error) == 2) return;
    throw_if_interrupted();
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
        std::error_code ignored;
        if (!entry->is_directory(ignored) || entry->path().filename().native().starts_with('.')) continue;
        finish_if_pending(entry->path(), warn);
        if (!entry->is_symlink(ignored)) finish_in_inner_folders(entry->path(), warn);
    }
}

}  // namespace

FileChange::FileChange(const Path& folder, Warn warn, ChangeOptions options)
    : folder_(folder.empty() ? "." : folder), warn_(std::move(warn)), options_(options) {
    for (Path above = folder_; !above.empty() && journal::stamp_of(above).empty(); above = above.parent_path()) {
        made_folders_.push_back(above);
    }
    try {
        make_folder(folder_);
        finish_change(folder_, warn_);
        lock_ = journal::lock(folder_, options_.patience);
        journal::recover(folder_, warn_);
        make_folder(folder_ / journal::staging_name);
    } catch (...) {
        release();
        throw;
    }
}

FileChange::~FileChange() {
    release();
}

void FileChange::release() {
    std::error_code ignored;
    if (lock_ && !journal::is_pending(folder_)) fs::remove_all(folder_ / journal::staging_name, ignored);
    for (const Path& made : made_folders_) ::rmdir(made.c_str());
    made_folders_.clear();
    lock_.close();
}

Path FileChange::new_draft() {
    return folder_ / journal::staging_name / std::to_string(drafts_++);
}

void FileChange::make_way(const std::string& name, InTheWay rule) {
    const Path path = folder_ / name;
    std::error_code ignored;
    if (!fs::is_regular_file(path, ignored)) throw InputError(path.string() + ": is in the way, and is not a file");
    if (rule == InTheWay::replace) return;
    if (rule == InTheWay::refuse)
        throw InputError(path.string() + ": exists already; rename or remove it. Nothing was changed");
    if (!options_.of_tests && fs::is_empty(path, ignored)) return;  // as mktemp leaves it
    const Path draft = new_draft();
    write_draft(draft, path, [&](const Path& copy) { Blob::open(path).save(copy); });
    const Path kept = journal::name_to_keep(path, options_.of_tests);
    stage({Path(name).replace_filename(kept.filename()), draft.filename(), ""});
    const std::lock_guard guard(mutex_);
    notes_.push_back(
        fmt::format("what {} held is kept as {}", path.lexically_normal().string(), kept.lexically_normal().string()));
}

void FileChange::stage(const journal::Step& step) {
    const std::lock_guard guard(mutex_);
    steps_[step.name] = step;
}

void FileChange::write(const std::string& name, std::string_view bytes, InTheWay rule) {
    const Writer writer = [&](const Path& draft) { write_file(draft, bytes); };
    write_with(name, writer, rule);
}

void FileChange::write(const std::string& name, const Blob& content, InTheWay rule) {
    const Writer writer = [&](const Path& draft) { content.save(draft); };
    write_with(name, writer, rule);
}

void FileChange::write_with(const std::string& name, const Writer& writer, InTheWay rule) {
    const Path path = folder_ / name;
    const Path draft = new_draft();
    write_draft(draft, path, writer);
    const std::string stamp = journal::stamp_of(path);
    if (!stamp.empty()) {
        const bool loses_nothing = rule == InTheWay::replace || stored_fingerprint(path) == stored_fingerprint(draft);
        make_way(name, loses_nothing ? InTheWay::replace : rule);
    }
    stage({name, draft.filename(), stamp});
}

void FileChange::remove(const std::string& name, InTheWay rule) {
    const std::string stamp = journal::stamp_of(folder_ / name);
    if (!stamp.empty()) make_way(name, rule);
    stage({name, "", stamp});
}

void FileChange::commit() {
    throw_if_interrupted();
    std::vector<journal::Step> steps;
    steps.reserve(steps_.size());
    for (const auto& each : steps_) steps.push_back(each.second);
    if (!steps.empty()) journal::land(folder_, std::move(steps), warn_);
    made_folders_.clear();
    release();
    for (const std::string& note : notes_) warn_(note);
}

void finish_change(const Path& folder, const Warn& warn) {
    finish_if_pending(folder, warn);
    std::error_code ignored;
    for (Path above = fs::weakly_canonical(folder, ignored); above.has_relative_path();) {
        above = above.parent_path();
        // Anybody can leave a journal in /tmp.
        struct stat status {};
        if (::lstat((above / journal::staging_name).c_str(), &status) == 0 && status.st_uid == ::geteuid()) {
            finish_if_pending(above, warn);
        }
    }
}

void finish_changes_under(const Path& folder, const Warn& warn) {
    finish_change(folder, warn);
    finish_in_inner_folders(folder, warn);
}

}  // namespace gavel
