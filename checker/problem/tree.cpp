#include "checker/problem/tree.h"

#include <dirent.h>
#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "checker/support/error.h"
#include "checker/support/interrupt.h"
#include "checker/support/text.h"

namespace gavel {
namespace {

constexpr std::ptrdiff_t deepest_folder = 32;
constexpr std::size_t most_tree_entries = 4'000'000;
constexpr std::size_t most_linked_folders = 1000;

bool is_litter(std::string_view name) {
    return name.starts_with('.') || name.ends_with('~') || name == "__MACOSX" || name == "__pycache__" ||
           name == "Thumbs.db" || name == "desktop.ini" || name.ends_with(":Zone.Identifier");
}

struct CloseFolder {
    void operator()(DIR* folder) const { ::closedir(folder); }
};

}  // namespace

bool is_folder(const Path& path) {
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool is_file(const Path& path) {
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool has_entry(const Path& path) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool is_present(const Path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

void refuse_dangling_link(const Path& link) {
    std::error_code ignored;
    throw InputError(fmt::format("{}: is a link to {}, which does not exist", link.string(),
                                 fs::read_symlink(link, ignored).string()));
}

// Empty if the link dangles.
Path Tree::target_of(const Path& link) {
    std::error_code dangling;
    Path target = fs::canonical(link, dangling);
    std::error_code ignored;
    if (dangling) target = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link, ignored), ignored);
    if (!target.empty() && links_ == Links::stay_inside) bounds_.check(link, target);
    if (dangling) return {};
    if (!is_inside(target, root_)) outside_.insert(target);
    return target;
}

// False if the link is left out.
bool Tree::follow(const Path& link, Entry& entry) try {
    const Path target = target_of(link);
    entry.dangles = target.empty();
    entry.is_folder = is_folder(target);
    if (entry.is_folder && is_inside(fs::canonical(link.parent_path()), target)) {
        throw InputError(link.string() + ": is a link to a folder that holds it");
    }
    if (entry.is_folder && ++linked_folders_ > most_linked_folders) {
        throw InputError(
            fmt::format("{}: has more than {} to folders", root_.string(), plural(most_linked_folders, "link")));
    }
    return true;
} catch (const InputError& error) {
    if (!dispensable_ || !dispensable_(link)) throw;
    left_out_.emplace(link, error.what());
    return false;
}

std::vector<Tree::Entry> Tree::list(const std::string& folder) {
    throw_if_interrupted();
    if (std::ranges::count(folder, '/') - std::ranges::count(root_.native(), '/') > deepest_folder) {
        throw InputError(fmt::format("{}: is nested more than {} folders deep", folder, deepest_folder));
    }
    const std::unique_ptr<DIR, CloseFolder> stream(::opendir(folder.c_str()));
    if (!stream) throw InputError(with_errno(folder + ": cannot list"));
    std::vector<Entry> entries;
    while (const dirent* const found = ::readdir(stream.get())) {
        Entry entry{found->d_name, found->d_type == DT_DIR, found->d_type == DT_LNK};
        if (is_litter(entry.name)) {
            // A program's folder is read whole, but for its hidden files.
            const bool may_be_read = found->d_name[0] != '.' && links_ == Links::stay_inside;
            if (may_be_read && entry.is_link) follow(Path(folder) / entry.name, entry);
            continue;
        }
        if (++entries_ > most_tree_entries) {
            throw InputError(fmt::format("{}: has more than {}", root_.string(), plural(most_tree_entries, "file")));
        }
        if (found->d_type == DT_UNKNOWN) {
            std::error_code ignored;
            const fs::file_status status = fs::symlink_status(Path(folder) / entry.name, ignored);
            entry.is_folder = fs::is_directory(status);
            entry.is_link = fs::is_symlink(status);
        }
        if (entry.is_link && !follow(Path(folder) / entry.name, entry)) continue;
        entries.push_back(std::move(entry));
    }
    return entries;
}

void Tree::check_links(const std::string& folder, const std::string& except) {
    for (const Entry& entry : list(folder)) {
        if (entry.is_folder && entry.name != except) check_links(folder + "/" + entry.name);
    }
}

}  // namespace gavel
