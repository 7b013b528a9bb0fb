#include "checker/problem/kattis/metadata.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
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
    for (const Yaml& item : value.items()) {
        for (std::string& name : names_in(item)) names.push_back(std::move(name));
    }
    return names;
}

std::string title_in(const Yaml& name) {
    if (!name) return "";
    if (!name.is_map()) return name.text();
    return name["en"] ? name["en"].text() : name.entries().empty() ? "" : name.entries().front().text();
}

void check_credits(const Yaml& credits) {
    if (!credits.is_map()) return void(names_in(credits));
    for (const Yaml& role : credits.entries()) {
        if (role.key() != "translators") {
            names_in(role);
            continue;
        }
        for (const Yaml& language : role.entries()) names_in(language);
    }
}

void check_metadata(const Yaml& value) {
    static const Words licenses{"unknown", "public domain", "cc0", "cc by", "cc by-sa", "educational", "permission"};
    const std::string& key = value.key();
    if (key == "name" && value.is_map()) {
        for (const Yaml& name : value.entries()) name.text();
    } else if (key == "credits") {
        check_credits(value);
    } else if (key == "author" || key == "source" || key == "rights_owner") {
        names_in(value);
    } else if (key == "keywords") {
        if (!value.is_scalar()) value.words();
    } else if (key == "license") {
        if (std::ranges::count(licenses, lower_case(value.text())) == 0) value.choice(licenses);
    } else if (key == "embargo_until") {
        static const std::regex date(R"(\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\dZ)?)");
        if (!std::regex_match(value.text(), date)) value.fail("expected a date such as 2030-01-31");
    } else {
        value.text();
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
    static const Words keys{"name",       "uuid",    "version",      "credits",  "author",       "source",
                            "source_url", "license", "rights_owner", "keywords", "embargo_until"};
    return keys;
}

std::string metadata_fault(const Yaml& value) {
    try {
        if (value) check_metadata(value);
        return "";
    } catch (const InputError& error) {
        return error.what();
    }
}

void read_metadata(Package& package) {
    std::map<std::string, Yaml> config;  // a bad value counts as absent
    for (const std::string& key : metadata_keys()) {
        const std::string fault = metadata_fault(package.config[key]);
        if (fault.empty()) {
            config[key] = package.config[key];
        } else {
            package.warn(fault);
        }
    }
    Metadata& metadata = package.problem.metadata;
    metadata.title = title_in(config["name"]);
    if (config["uuid"]) metadata.uuid = config["uuid"].text();
    const Yaml& credits = config["credits"];
    metadata.authors = names_in(credits.is_map() ? credits["authors"] : credits ? credits : config["author"]);
    metadata.source = join(names_in(config["source"]), ", ");
    metadata.rights_owner = join(names_in(config["rights_owner"]), ", ");
    if (config["license"]) metadata.license = lower_case(config["license"].text());
    if (const Yaml& keywords = config["keywords"]; keywords.is_scalar()) {
        for (const std::string_view word : split(keywords.text(), ' ')) {
            if (!word.empty()) metadata.keywords.emplace_back(word);
        }
    } else {
        metadata.keywords = keywords.words();
    }
    metadata.statement_folder = find_statement_folder(package);
    if (metadata.statement_folder.empty()) {
        package.remark(fmt::format("there is no statement in {}statement/", package.legacy ? "problem_" : ""));
    }
    remark_on_version(package);
}

}  // namespace gavel::kattis
