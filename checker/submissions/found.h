#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "checker/submissions/program_shape.h"

namespace gavel {

// A student, as a learning platform's names or the user's pattern give one.
struct Owner {
    std::string id;        // differs between any two people
    Words names;           // to go by, best first
    std::string naming;    // the platform; empty for the user's pattern
    std::string identity;  // the same in every download
    std::string number;    // or login, by which the platform's gradebook knows them
    bool late = false;
};

// Whose work a folder holds, as far as names tell.
enum class Holder : std::uint8_t { unknown, one_student, several };

// A file or folder among the submissions, with archives opened as folders.
struct Found {
    enum class Kind : std::uint8_t {
        source,
        header,
        executable,  // or any file that the user says is a program
        other,       // a file that is no program
        unusable,    // handed in, but it cannot be opened
        clutter,     // nobody handed it in: it is hidden, a tool's, or the teacher's own
        folder,
        uploads,  // the loose files of one owner, gathered as if they were a folder
    };

    Path path;    // where it lies to the files beside it
    Path origin;  // where it lies on the disk, which differs among uploads
    std::string shown;
    std::string name;
    Kind kind = Kind::other;
    std::string reason;  // why it is no program
    SourceOutline outline;
    Holder holder = Holder::unknown;
    bool is_archive = false;
    bool is_report = false;
    bool is_misnamed_source = false;  // as main.py.txt is
    std::optional<Owner> owner;       // of all that it holds
    std::optional<long> handed_in;    // as in Submission; set with the owner, and on each of joined uploads
    std::vector<Found> children;

    void set_aside(Kind as, std::string_view why) {
        kind = as;
        reason = why;
        children.clear();
    }
    bool is_folder() const { return kind == Kind::folder || kind == Kind::uploads; }
    bool is_plain_folder() const { return is_folder() && !is_archive; }
    bool is_source_or_header() const { return kind == Kind::source || kind == Kind::header; }
    bool is_code() const { return is_source_or_header() || kind == Kind::executable; }
    bool holds_code() const { return is_code() || std::ranges::any_of(children, &Found::holds_code); }
    // Whether its one child is a folder that holds all that matters, as in a zip of a folder.
    bool only_wraps() const {
        return std::ranges::count_if(children, [](const Found& c) { return c.is_code() || !c.children.empty(); }) == 1;
    }
};

}  // namespace gavel
