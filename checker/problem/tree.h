#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "checker/support/file.h"

namespace gavel {

// Lists the folders of a problem with no stat for each file, minding where links lead and how far a walk goes.
class Tree {
public:
    enum class Links { stay_inside, lead_anywhere };

    struct Entry {
        std::string name;
        bool is_folder = false;
        bool is_link = false;
    };

    // `root` is canonical.
    Tree(Path root, Links links) : root_(std::move(root)), links_(links) {}

    const Path& root() const { return root_; }
    // In no order, without hidden files and what archivers and editors leave behind. Throws InputError.
    std::vector<Entry> list(const std::string& folder);
    // Throws InputError if a link under `folder` leads out of the root. The folder `except` is not entered.
    void check_links(const std::string& folder, const std::string& except = "");
    // Where the links that were met lead, if that is outside the root.
    const std::set<Path>& outside() const { return outside_; }

private:
    bool leads_to_folder(const Path& link);

    Path root_;
    Links links_;
    std::set<Path> outside_;
    std::size_t entries_ = 0;
    std::size_t linked_folders_ = 0;
};

// These follow links, and are false for a path that cannot be reached.
bool is_folder(const Path& path);
bool is_present(const Path& path);

}  // namespace gavel
