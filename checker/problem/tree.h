#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "checker/support/checkout.h"
#include "checker/support/file.h"

namespace gavel {

// Lists the folders of a problem with no stat for each file, minding where links lead and how far a walk goes.
class Tree {
public:
    // To stay inside is to keep within the root's LinkBounds.
    enum class Links { stay_inside, lead_anywhere };
    // Whether the command can do without the link.
    using Dispensable = std::function<bool(const Path& link)>;

    struct Entry {
        std::string name;
        bool is_folder = false;
        bool is_link = false;
        bool dangles = false;
    };

    // `root` is canonical. A link that cannot be followed is an error, or is left out if it is dispensable.
    Tree(Path root, Links links, Dispensable dispensable = {})
        : root_(std::move(root)), bounds_(root_), links_(links), dispensable_(std::move(dispensable)) {}

    const Path& root() const { return root_; }
    // In no order, without hidden files and what archivers and editors leave behind. Throws InputError.
    std::vector<Entry> list(const std::string& folder);
    // Throws InputError if a link under `folder` leads out of bounds. The folder `except` is not entered.
    void check_links(const std::string& folder, const std::string& except = "");
    // Where the links that were met lead, if that is outside the root.
    const std::set<Path>& outside() const { return outside_; }
    // Why each dispensable link was left out.
    const std::map<Path, std::string>& left_out() const { return left_out_; }
    // Checks a link that no listing shows, as it is hidden, and says whether it dangles. Throws InputError.
    bool check_hidden_link(const Path& link) { return target_of(link).empty(); }

private:
    Path target_of(const Path& link);
    bool follow(const Path& link, Entry& entry);

    Path root_;
    LinkBounds bounds_;
    Links links_;
    Dispensable dispensable_;
    std::map<Path, std::string> left_out_;
    std::set<Path> outside_;
    std::size_t entries_ = 0;
    std::size_t linked_folders_ = 0;
};

// These follow links, and are false for a path that cannot be reached.
bool is_folder(const Path& path);
bool is_file(const Path& path);
bool is_present(const Path& path);
// Also true for a link that leads nowhere.
bool has_entry(const Path& path);

// Throws InputError, saying where the link should lead.
[[noreturn]] void refuse_dangling_link(const Path& link);

}  // namespace gavel
