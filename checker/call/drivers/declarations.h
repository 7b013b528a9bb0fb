#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "checker/call/signature.h"
#include "checker/language/lexer.h"
#include "checker/language/source.h"

namespace gavel {

// A place in C, C++ or Java source that declares the function.
struct Declaration {
    std::size_t file = 0;
    std::size_t line = 0;
    Words scopes;  // the namespaces and classes around it
    bool is_method = false;
    bool is_private = false;
    bool is_template = false;
    bool has_body = false;
    Words result;                   // the tokens before its name
    std::vector<Words> parameters;  // the tokens of each, without a default value
    Words later_macros;             // defined further down its file, so they do not apply to it
    std::size_t required = 0;       // how many have none
};

// What a driver must know of a submission before it is compiled.
struct Survey {
    std::vector<Declaration> declarations;
    std::set<std::string, std::less<>> names;    // all that it uses
    std::set<std::string, std::less<>> defined;  // its types and macros, and its functions outside any class
    std::set<std::string, std::less<>> globals;  // its variables and classes outside any class
};

// Throws InputError if the source does not declare the function. Where its brackets do not match, it gives no
// declarations instead, since the compiler has more to say.
Survey survey(const SourceFiles& source, Syntax syntax, const std::string& function);

bool is_c_source(std::string_view file);  // or C++, and no header
std::string missing_function(const std::string& function);

}  // namespace gavel
