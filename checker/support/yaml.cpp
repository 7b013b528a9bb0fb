#include "checker/support/yaml.h"

#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "checker/support/encoding.h"

namespace gavel {
namespace {

constexpr Bytes largest_yaml = mebibytes(1);
constexpr Bytes largest_expanded_yaml = mebibytes(32);
constexpr std::size_t deepest_yaml = 32;
constexpr std::size_t most_yaml_values = 100'000;

// yaml-cpp ends a quote that is still open at the end of the file without a word, and the keys it swallowed are lost.
// A comment after the text lands in such a value, and in no other.
constexpr std::string_view end_marker = "#\x7F end of the file";

void check_choice(const Yaml& value, const std::string& word, const Words& allowed) {
    if (std::ranges::count(allowed, word) > 0) return;
    value.fail(fmt::format("{} is not one of {}{}", in_quotes(word), join(allowed, ", "), suggestion(word, allowed)));
}

}  // namespace

// Builds values from yaml-cpp's events, which unlike its nodes show duplicate keys and let us stop at a limit.
class Yaml::Reader : public YAML::EventHandler {
public:
    explicit Reader(const std::string& file) : file_(file) { root_.file_ = file; }

    Yaml finish() {
        name_children(root_);
        return std::move(root_);
    }

    void OnDocumentStart(const YAML::Mark& mark) override {
        if (++documents_ > 2) fail(mark.line + 1, "this is not one YAML document");
    }
    void OnDocumentEnd() override {}
    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(make(Kind::null, mark), anchor); }
    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) fail(mark.line + 1, "an alias is inside the value that it names");
        charge_tree(found->second, open_.size());
        add(found->second, YAML::NullAnchor);
    }
    void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  const std::string& text) override {
        if (contains(text, end_marker)) fail(mark.line + 1, "a quote is never closed");
        Yaml value = make(Kind::scalar, mark);
        value.text_ = text;
        add(std::move(value), anchor);
    }
    void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({make(Kind::list, mark), anchor});
    }
    void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open_.push_back({make(Kind::map, mark), anchor});
    }
    void OnSequenceEnd() override { close(); }
    void OnMapEnd() override { close(); }

    [[noreturn]] void fail(int line, std::string_view cause) const {
        throw InputError(fmt::format("{}:{}: {}", file_, line, cause));
    }

private:
    struct Open {
        Yaml value;
        YAML::anchor_t anchor;
    };

    void charge(const Yaml& value, std::size_t depth) {
        if (depth > deepest_yaml) fail(value.line_, fmt::format("nested more than {} levels deep", deepest_yaml));
        if (++values_ > most_yaml_values) fail(value.line_, "more than " + plural(most_yaml_values, "value"));
    }

    void charge_bytes(const Yaml& value, std::size_t size) {
        expanded_.count += size;
        if (expanded_ > largest_expanded_yaml) fail(value.line_, "expands past " + format_size(largest_expanded_yaml));
    }

    void charge_tree(const Yaml& value, std::size_t depth) {
        charge(value, depth);
        charge_bytes(value, value.text_.size() + value.key_.size());
        for (const Yaml& child : value.children_) charge_tree(child, depth + 1);
    }

    Yaml make(Kind kind, const YAML::Mark& mark) {
        Yaml value;
        value.kind_ = kind;
        value.file_ = file_;
        value.line_ = mark.line + 1;
        charge(value, open_.size());
        return value;
    }

    void add(Yaml value, YAML::anchor_t anchor) {
        if (anchor != YAML::NullAnchor) {
            charge_tree(value, 0);
            anchors_[anchor] = value;
        }
        if (!open_.empty()) {
            open_.back().value.children_.push_back(std::move(value));
        } else if (documents_ == 1) {
            root_ = std::move(value);
        } else if (value) {
            fail(value.line_, "a second YAML document starts here; the file must hold one");
        }
    }

    void close() {
        Open done = std::move(open_.back());
        open_.pop_back();
        if (done.value.is_map()) done.value.children_ = pair_up(std::move(done.value.children_));
        add(std::move(done.value), done.anchor);
    }

    // Keys and values arrive in turn. "<<" merges another map, whose keys give way to those written out.
    std::vector<Yaml> pair_up(std::vector<Yaml> flat) const {
        std::vector<Yaml> entries;
        std::vector<Yaml> merged;
        std::set<std::string> keys;
        for (std::size_t at = 0; at + 1 < flat.size(); at += 2) {
            const Yaml& key = flat[at];
            Yaml& value = flat[at + 1];
            if (!key.is_scalar()) fail(key.line_, "a key must be plain text");
            if (key.text_ == "<<" && value.is_map()) {
                merged.insert(merged.end(), value.children_.begin(), value.children_.end());
                continue;
            }
            if (!keys.insert(key.text_).second) fail(key.line_, "duplicate key " + in_quotes(key.text_));
            value.key_ = key.text_;
            value.line_ = key.line_;
            entries.push_back(std::move(value));
        }
        for (Yaml& entry : merged) {
            if (keys.insert(entry.key_).second) entries.push_back(std::move(entry));
        }
        return entries;
    }

    void name_children(Yaml& parent) {
        for (std::size_t index = 0; index < parent.children_.size(); ++index) {
            Yaml& child = parent.children_[index];
            child.path_ = parent.is_list() ? fmt::format("{}[{}]", parent.path_, index + 1)
                                           : parent.path_ + (parent.path_.empty() ? "" : ".") + child.key_;
            charge_bytes(child, child.path_.size());
            name_children(child);
        }
    }

    std::string file_;
    Yaml root_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Yaml> anchors_;
    std::size_t values_ = 0;
    Bytes expanded_;
    int documents_ = 0;
};

Yaml Yaml::load(const Path& file) {
    return parse(read_file(file, largest_yaml), file.string());
}

Yaml Yaml::parse(std::string_view text, const std::string& file_name) {
    Reader reader(file_name);
    if (text.size() > largest_yaml.count) reader.fail(1, "is larger than the limit of " + format_size(largest_yaml));
    const std::string clean = clean_text(text);
    int last_line = 0;
    for (const std::string_view line : split(clean, '\n')) {
        ++last_line;
        if (valid_utf8(line) != line || line.find('\0') != std::string_view::npos) {
            reader.fail(last_line, "this is not UTF-8 text; save the file as UTF-8");
        }
        if (line.starts_with("```")) reader.fail(last_line, "a Markdown fence is not YAML; remove the ``` lines");
        const std::size_t colon = line.find(':');
        if (!trim(line).starts_with('#') && colon != std::string_view::npos &&
            line.substr(colon + 1, 2) == "\xC2\xA0") {
            reader.fail(last_line, "a no-break space follows the colon; type a plain space");
        }
        if (line.starts_with('\t') && !trim(line).empty() && !trim(line).starts_with('#')) {
            reader.fail(last_line, "a tab cannot indent YAML; use spaces");
        }
    }
    std::istringstream stream(fmt::format("{}{}{}\n", clean, clean.ends_with('\n') ? "" : "\n", end_marker));
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(reader)) {
        }
    } catch (const YAML::DeepRecursion& error) {
        reader.fail(error.mark.line + 1, fmt::format("nested more than {} levels deep", deepest_yaml));
    } catch (const YAML::Exception& error) {
        reader.fail(std::clamp(error.mark.line + 1, 1, last_line), "not valid YAML: " + error.msg);
    }
    return reader.finish();
}

const Yaml& Yaml::operator[](std::string_view key) const {
    static const Yaml absent;
    const auto found = std::ranges::find(entries(), key, &Yaml::key_);
    return found != children_.end() ? *found : absent;
}

const Yaml& Yaml::required(std::string_view key) const {
    const Yaml& value = (*this)[key];
    if (!value) fail(fmt::format("{} is missing", in_quotes(key)));
    return value;
}

const std::vector<Yaml>& Yaml::items() const {
    if (*this && !is_list()) fail("expected a list, such as [a, b]");
    return children_;
}

const std::vector<Yaml>& Yaml::entries() const {
    if (*this && !is_map()) fail("expected keys and values, such as \"key: value\" with a space after the colon");
    return children_;
}

const std::string& Yaml::text() const {
    if (!is_scalar()) fail(*this ? "expected a single value" : "the value is missing");
    return text_;
}

bool Yaml::boolean() const {
    const std::string word = lower_case(text());
    if (word == "true" || word == "yes" || word == "on") return true;
    if (word != "false" && word != "no" && word != "off") fail(in_quotes(text_) + " is not true or false");
    return false;
}

double Yaml::number() const {
    const std::string& value = text();
    return in_context(place(), [&] { return parse_number(value); });
}

std::uint64_t Yaml::count(std::uint64_t least, std::uint64_t most) const {
    const std::string& value = text();
    return in_context(place(), [&] { return parse_count(value, least, most); });
}

Duration Yaml::duration() const {
    const std::string& value = text();
    return in_context(place(), [&] { return parse_duration(value); });
}

Bytes Yaml::size() const {
    const std::string& value = text();
    return in_context(place(), [&] { return parse_size(value); });
}

const std::string& Yaml::choice(const Words& allowed) const {
    check_choice(*this, text(), allowed);
    return text_;
}

Words Yaml::choices(const Words& allowed) const {
    for (const std::string& word : words()) check_choice(*this, word, allowed);
    return words();
}

Words Yaml::words() const {
    if (is_scalar()) return in_context(place(), [&] { return split_words(text_); });
    Words list;
    for (const Yaml& item : items()) list.push_back(item.text());
    return list;
}

void Yaml::warn_of_unknown_keys(const Words& known, const Warn& warn) const {
    for (const Yaml& entry : entries()) {
        if (std::ranges::find(known, entry.key_) != known.end()) continue;
        warn(fmt::format("{}: unknown key{}", entry.place(), suggestion(entry.key_, known)));
    }
}

std::string Yaml::place() const {
    return fmt::format("{}:{}{}{}", file_, line_, path_.empty() ? "" : ": ", printable_line(path_));
}

void Yaml::fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", place(), cause));
}

}  // namespace gavel
