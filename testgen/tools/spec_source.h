#pragma once

#include <optional>
#include <string>

#include "checker/problem/problem.h"
#include "testgen/arguments/spec_calls.h"
#include "testgen/spec/spec.h"

// Where a spec comes from. These throw InputError.
namespace gavel {

// What --spec means: a file whose name ends in .spec or .ctd, or else the text itself.
SpecText spec_from(const std::string& argument);
// The problem's own, if it has one. With no generator either, its first Checktestdata script that gives valid inputs.
std::optional<SpecText> package_spec(const Problem& problem);
// A script is translated, and must then filter what is drawn.
spec::Spec spec_for_drawing(const SpecText& text, const spec::Narrowing& narrowing, const Warn& warn);

// Null unless the inputs are calls of a function. A script describes a file's own text, so it gets none either.
SharedCalls calls_for(const SpecText& text, const std::optional<FunctionRules>& function, TupleDepths tuples = {});

// Whether it is in the Checktestdata language.
bool is_script(const SpecText& text);
// The text of a validator that is a Checktestdata script, with the package's constants filled in.
std::optional<SpecText> script_of(const Source& validator);

}  // namespace gavel
