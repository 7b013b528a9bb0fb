#include "workflow/watch/companion.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <nlohmann/json.hpp>

#include "checker/support/events.h"
#include "checker/support/text.h"
#include "workflow/watch/samples.h"

namespace gavel {
namespace {

using Post = nlohmann::json;

constexpr int deepest_post = 16;
constexpr std::size_t most_posted_samples = 200;
constexpr std::size_t longest_posted_name = 60;
constexpr std::size_t longest_posted_title = 300;

Post parse_post(std::string_view json) {
    const auto check_depth = [](int depth, Post::parse_event_t /*event*/, const Post& /*parsed*/) {
        if (depth > deepest_post) throw InputError(fmt::format("it is nested more than {} deep", deepest_post));
        return true;
    };
    try {
        Post post = Post::parse(json, check_depth);
        if (!post.is_object()) throw InputError("expected a JSON object");
        return post;
    } catch (const Post::exception& error) {
        const std::string_view cause = error.what();
        throw InputError(fmt::format("it is not JSON: {}", first_bytes(cause.substr(cause.find(' ') + 1), 200)));
    }
}

// Null if it is missing, or `object` is no object.
const Post& posted_field(const Post& object, const char* key) {
    static const Post missing;
    const auto found = object.find(key);
    return found != object.end() ? *found : missing;
}

std::string posted_text(const Post& object, const char* key, bool required) {
    const Post& value = posted_field(object, key);
    if (value.is_string()) return value.get<std::string>();
    if (value.is_null() && !required) return "";
    throw InputError(fmt::format("{}: expected a string", key));
}

// A line of gavel.yaml. The extension sends null or 0 for a limit that it could not find.
std::string limit_setting(const Post& post, const char* key, std::string_view setting, std::string_view unit) {
    constexpr double most = 1'000'000;
    const Post& value = posted_field(post, key);
    if (value.is_null() || value == 0) return "";
    if (!value.is_number() || value < 0 || value > most) {
        throw InputError(fmt::format("{}: expected a number of {} up to {:.0f}", key, unit, most));
    }
    return fmt::format("{}: {:.0f}{}\n", setting, std::ceil(value.get<double>()), unit);
}

std::string file_setting(const Post& post, const char* key) {
    const Post& stream = posted_field(post, key);
    if (posted_field(stream, "type") != "file") return "";
    const std::string name = in_context(key, [&] { return posted_text(stream, "fileName", true); });
    const auto is_allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '.' || c == '_' || c == '-'; };
    if (name.empty() || name.size() > longest_posted_name || name.starts_with('.') ||
        !std::ranges::all_of(name, is_allowed)) {
        throw InputError(fmt::format("{}: fileName: {} is not a plain name of a file", key, in_quotes(name)));
    }
    return fmt::format("{}_file: \"{}\"\n", key, name);
}

std::vector<SampleText> posted_samples(const Post& post) {
    const Post& tests = posted_field(post, "tests");
    if (!tests.is_array() || tests.size() > most_posted_samples) {
        throw InputError(fmt::format("tests: expected a list of at most {}", plural(most_posted_samples, "sample")));
    }
    const auto lines_at = [](const Post& test, const char* key) {
        const std::string text = posted_text(test, key, true);
        return text.empty() || text.ends_with('\n') ? text : text + '\n';
    };
    std::vector<SampleText> samples;
    for (const Post& test : tests) {
        in_context(fmt::format("tests[{}]", samples.size()), [&] {
            samples.push_back({lines_at(test, "input"), lines_at(test, "output")});
        });
    }
    return samples;
}

// "A. Two Arrays" gives "A-Two-Arrays". Visible letters of other scripts stay.
std::string folder_name_for(std::string_view title) {
    std::string name;
    for (std::string_view rest = first_bytes(title, longest_posted_name); !rest.empty();) {
        const std::string_view letter = rest.substr(character_start(rest, rest.size() - 1));
        rest.remove_suffix(letter.size());
        if (letter.size() > 1 ? revealed(letter) == letter : std::isalnum(static_cast<unsigned char>(letter[0])) != 0) {
            name.insert(0, letter);
        } else if (!name.empty() && name.front() != '-') {
            name.insert(0, "-");
        }
    }
    return name.empty() ? "problem" : name.substr(name.front() == '-' ? 1 : 0);
}

// The heading of its gavel.yaml tells whether a folder is this problem's. Any other folder is the user's.
std::string folder_for_problem(const Path& parent, const std::string& first_choice, const std::string& heading) {
    for (unsigned copy = 1;; ++copy) {
        std::string name = copy == 1 ? first_choice : fmt::format("{}-{}", first_choice, copy);
        const Path file = parent / name / "gavel.yaml";
        std::error_code ignored;
        if (!fs::exists(fs::symlink_status(parent / name)) ||
            (fs::is_regular_file(file, ignored) && read_file(file, mebibytes(1)).starts_with(heading)))
            return name;
    }
}

}  // namespace

ReceivedProblem receive_problem(std::string_view json, const Path& parent) {
    const Post post = parse_post(json);
    const std::string name(first_bytes(posted_text(post, "name", true), longest_posted_title));
    const std::string url(first_bytes(posted_text(post, "url", false), longest_posted_title));
    // A pattern stands for a file that the contestant downloads, as in the Hacker Cup. That judge runs no program.
    const bool names_files = posted_field(posted_field(post, "input"), "type") != "regex";
    const std::string settings = "version: 1\n" + limit_setting(post, "timeLimit", "time_limit", "ms") +
                                 limit_setting(post, "memoryLimit", "memory_limit", "MiB") +
                                 (names_files ? file_setting(post, "input") + file_setting(post, "output") : "");
    const std::vector<SampleText> samples = posted_samples(post);
    ReceivedProblem received{.name = name,
                             .samples = samples.size(),
                             .interactive = posted_field(post, "interactive") == true,
                             .contest = posted_text(posted_field(post, "batch"), "id", false)};

    const std::string heading = fmt::format("# {}\n# {}\n", printable_line(name), printable_line(url));
    FileChange change(parent, Events().warn);
    const std::string folder = folder_for_problem(parent, folder_name_for(name), heading);
    received.folder = parent / folder;
    const auto write_if_new = [&](const std::string& file, const std::string& text) {
        if (!fs::exists(fs::symlink_status(received.folder / file))) change.write(folder + '/' + file, text);
    };
    write_if_new("gavel.yaml", heading + settings);
    if (!received.interactive) stage_samples(change, parent, folder + '/', samples);
    for (std::size_t at = 0; received.interactive && at < samples.size(); ++at) {
        write_if_new(fmt::format("dialogue-{}.txt", at + 1),
                     fmt::format("The judge writes:\n{}\nThe solution writes:\n{}", samples[at].input,
                                 samples[at].answer.value_or("")));
    }
    change.commit();
    return received;
}

}  // namespace gavel
