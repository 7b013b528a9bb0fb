#include "checker/problem/kattis/metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <regex>

#include "checker/problem/kattis/package.h"

namespace gavel::kattis {
namespace {

// A person or a source is text or a map with a name, and there may be a list of them.
Words names_in(const Yaml& value) {
    if (!value) return {};
    if (value.is_map()) return names_in(value.required("name"));
    if (value.is_scalar()) return {value.text()};
    Words names;
    for (const Yaml& item : value.items()) std::ranges::move(names_in(item), std::back_inserter(names));
    return names;
}

std::string title_in(const Yaml& name) {
    if (!name.is_map()) return name.text();
    std::string title;
    for (const Yaml& each : name.entries()) {
        const std::string& text = each.text();
        if (title.empty() || each.key() == "en") title = text;
    }
    return title;
}

Words authors_in(const Yaml& credits) {
    if (!credits.is_map()) return names_in(credits);
    for (const Yaml& role : credits.entries()) {
        for (const Yaml& people : role.key() == "translators" ? role.entries() : std::vector{role}) names_in(people);
    }
    return names_in(credits["authors"]);
}

// A bad value throws, and changes nothing.
void read_key(const Yaml& value, Metadata& metadata) {
    static const Words licenses{"unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"};
    static const std::regex date(R"(\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?)");
    const std::string& key = value.key();
    if (key == "name") {
        metadata.title = title_in(value);
    } else if (key == "credits" || key == "author") {
        metadata.authors = key == "credits" ? authors_in(value) : names_in(value);
    } else if (key == "source" || key == "rights_owner") {
        (key == "source" ? metadata.source : metadata.rights_owner) = join(names_in(value), ", ");
    } else if (key == "keywords") {
        metadata.keywords = value.is_scalar() ? words_of(value.text()) : value.words();
    } else if (key == "license") {
        const std::string license = lower_case(value.text());
        metadata.license = has_word(licenses, license) ? license : value.choice(licenses);
    } else if (const std::string& text = value.text(); key == "uuid") {
        metadata.uuid = text;
    } else if (key == "embargo_until" && !std::regex_match(text, date)) {
        value.fail("expected a date such as 2030-01-31");
    }
}

std::string fault_in_reading(const Yaml& value, Metadata& metadata) {
    try {
        if (value) read_key(value, metadata);
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

Path find_statement_folder(Package& package) {
    for (const char* const name : {"statement", "problem_statement"}) {
        if (!is_folder(package / name)) continue;
        for (const Tree::Entry& entry : package.tree.list(package / name)) {
            if (entry.name.starts_with("problem.")) return package / name;
        }
    }
    return {};
}

void remark_on_version(const Package& package) {
    static const Words legacy_only{"author", "source_url", "validation", "validator_flags", "grading"};
    static const Words modern_only{"version", "credits", "embargo_until", "allow_file_writing", "constants"};
    const std::string& format = package.problem.metadata.format;
    for (const std::string& key : package.legacy ? modern_only : legacy_only) {
        const Yaml& value = package.config[key];
        if (value) package.remark(fmt::format("{}: is from another version than {}", value.place(), format));
    }
    if (package.legacy) return;
    for (const char* const key : {"name", "uuid"}) {
        if (!package.config[key]) package.remark(fmt::format("problem.yaml has no {}, which {} requires", key, format));
    }
}

}  // namespace

const Words& metadata_keys() {
    static const Words keys{"name",       "uuid",    "version",      "author",   "credits",      "source",
                            "source_url", "license", "rights_owner", "keywords", "embargo_until"};
    return keys;
}

std::string metadata_fault(const Yaml& value) {
    Metadata unused;
    return fault_in_reading(value, unused);
}

void read_metadata(Package& package) {
    Metadata& metadata = package.problem.metadata;
    for (const std::string& key : metadata_keys()) {
        const std::string fault = fault_in_reading(package.config[key], metadata);
        if (!fault.empty()) package.warn(fault);
    }
    metadata.statement_folder = find_statement_folder(package);
    if (metadata.statement_folder.empty()) {
        package.remark(fmt::format("there is no statement in {}statement/", package.legacy ? "problem_" : ""));
    }
    remark_on_version(package);
}

}  // namespace gavel::kattis
