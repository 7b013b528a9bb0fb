#pragma once

#include <string>

#include "checker/support/file.h"
#include "checker/support/text.h"

namespace gavel {

// What a problem says of itself. It never decides a verdict.
struct Metadata {
    std::string format;  // "Kattis 2025-09"; only for showing, as Problem::format says what it can do
    std::string title;
    std::string uuid;
    Words authors;
    std::string source;
    std::string license;
    std::string rights_owner;
    Words keywords;
    Path statement_folder;
    std::string statement;  // in LaTeX, where the format has no such folder
    Words remarks;          // departures from the format that do no harm to grading, for `verify`
};

}  // namespace gavel
