#include "testgen/plan/test_folder.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <regex>
#include <set>
#include <unordered_map>

#include "checker/problem/plain.h"
#include "checker/support/file_change.h"
#include "checker/support/parallel.h"
#include "testgen/plan/manifest.h"

namespace gavel {
namespace {

struct PlannedFile {
    std::string name;
    std::string wanted;  // fingerprints
    std::string found;   // empty if there is no such file
    Path draft;          // empty unless it is being written
    bool unrepeatable = false;
};

using PlannedFiles = std::vector<PlannedFile>;

// A sample's name leads out of the folder, which may not exist yet.
Path path_in(const Path& folder, const std::string& name) {
    return name.starts_with(samples_beside) ? (folder / name).lexically_normal() : folder / name;
}

std::optional<Content> read_content(const Path& path) {
    if (!fs::is_regular_file(path)) return std::nullopt;
    const Blob bytes = Blob::open(path);
    return Content{bytes, content_hash(bytes)};
}

// A change of the folder of tests, and of the samples beside it. It takes names as the plan has them.
class TestChange {
public:
    TestChange(const Plan& plan, const FolderJob& job)
        :  // A folder of tests may be a link to another disk, so the change reaches no higher than it must.
          inner_(needs_samples(plan, job.folder) ? job.folder.filename() : ""),
          change_(inner_.empty() ? job.folder : job.folder.parent_path(), job.warn,
                  {.of_tests = true, .patience = std::chrono::seconds(1)}) {}

    // Returns the draft.
    Path write(const std::string& name, const Blob& content, InTheWay rule) {
        Path made;
        const auto save = [&](const Path& draft) { content.save(made = draft); };
        change_.write_with(within(name), save, rule);
        return made;
    }
    void remove(std::string_view name) { change_.remove(within(name), InTheWay::replace); }

    void commit(const Manifest& planned, const std::optional<Manifest>& choice) {
        Manifest own;
        Manifest samples;
        for (const auto& [name, hash] : planned.entries()) {
            const bool beside = name.starts_with(samples_beside);
            (beside ? samples : own).add({name.substr(beside ? samples_beside.size() : 0), hash});
        }
        change_.write(within(generated_name), own.text(), InTheWay::replace);
        if (!samples.entries().empty()) {
            change_.write(within(planned_samples_name), samples.text(), InTheWay::replace);
        } else if (!inner_.empty()) {
            remove(planned_samples_name);
        }
        if (choice) {
            change_.write(within(chosen_name), choice->text(), InTheWay::replace);
        } else {
            remove(chosen_name);
        }
        change_.commit();
    }

private:
    static bool needs_samples(const Plan& plan, const Path& folder) {
        const auto is_sample = [](const PlannedTest& test) { return test.name.starts_with(samples_beside); };
        return plan.has_samples_beside() && (std::ranges::any_of(plan.tests(), is_sample) ||
                                             fs::exists((folder / planned_samples_name).lexically_normal()));
    }

    std::string within(std::string_view name) const { return (inner_ / name).lexically_normal(); }

    Path inner_;
    FileChange change_;
};

// A sample is often among the secret tests too.
void warn_of_equal_inputs(const Plan& plan, const Words& inputs, const Warn& warn) {
    std::unordered_map<std::string_view, std::size_t> first_with;
    std::string example;
    std::size_t repeats = 0;
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const PlannedTest& test = plan.tests()[index];
        if (test.written_whole != nullptr || test.name.starts_with(samples_beside)) continue;
        const std::size_t first = first_with.try_emplace(inputs[index], index).first->second;
        if (first == index || repeats++ > 0) continue;
        example = fmt::format("{} is the same as {}{}", test.name, plan.tests()[first].name,
                              plan.comes_from_a_program(test) ? "; does the generator use its seed?" : "");
    }
    if (repeats > 0) warn(fmt::format("the tests have {}: {}", plural(repeats, "repeated input"), example));
}

PlannedFiles make_files(const Plan& plan, const FolderJob& job, const Manifest& old, TestChange* change) {
    std::unordered_multimap<std::string, std::string> generated;  // by fingerprint
    for (const auto& [name, hash] : old.entries()) generated.emplace(hash, name);
    const std::vector<PlannedTest>& tests = plan.tests();
    std::vector<PlannedFiles> by_test(tests.size());
    Words inputs(tests.size());
    std::atomic<std::size_t> done{0};
    parallel_for(job.jobs, tests.size(), [&](std::size_t index) {
        const PlannedTest& test = tests[index];
        std::map<std::string, std::optional<Content>> own;
        for (const std::string& name : {test.name + ".in", test.name + ".ans"})
            own[name] = read_content(path_in(job.folder, name));
        // A test may take the bytes of any generated file, as a new step renumbers tests.
        const MadeTest made = plan.make(test, [&](const std::string& hash) -> std::optional<Content> {
            for (const auto& file : own) {
                if (file.second && file.second->hash == hash) return file.second;
            }
            for (auto entry = generated.equal_range(fingerprint_in(hash)); entry.first != entry.second; ++entry.first) {
                auto other = read_content(path_in(job.folder, entry.first->second));
                if (other && other->hash == hash) return other;
            }
            return std::nullopt;
        });
        const auto add = [&](const std::string& name, const Content& content) {
            const std::optional<Content>& stored = own[name];
            PlannedFile& file = by_test[index].emplace_back(
                PlannedFile{name, fingerprint_in(content.hash),
                            stored ? fingerprint_in(stored->hash) : stored_fingerprint(path_in(job.folder, name))});
            file.unrepeatable = made.unrepeatable && name == test.name + ".in";
            if (change == nullptr || file.found == file.wanted) return;
            if (!file.found.empty() && !old.lists(name)) {
                throw InputError(
                    fmt::format("{}: the plan needs this name, but gavel gen did not write the file; rename or "
                                "remove it. Nothing was changed",
                                path_in(job.folder, name).string()));
            }
            file.draft =
                change->write(name, content.bytes, old.has({name, file.found}) ? InTheWay::replace : InTheWay::keep);
        };
        const auto add_test = [&](const std::string& name, bool with_input) {
            if (!plan.covers(name)) return;
            if (with_input) add(name + ".in", made.input);
            if (made.answer) add(name + ".ans", *made.answer);
        };
        if (test.written_whole == nullptr) add_test(test.name, !test.lacks_only_answer);
        for (const std::string& copy : test.copies) add_test(copy, true);
        inputs[index] = fingerprint_in(made.input.hash);
        if (job.progress) job.progress(++done);
    });
    warn_of_equal_inputs(plan, inputs, job.warn);
    PlannedFiles all;
    for (PlannedFiles& files : by_test) std::ranges::move(files, std::back_inserter(all));
    return all;
}

// An answer stays with its hand-written input, which would be no test without it.
bool answers_a_written_input(const std::string& name, const Manifest& old, const Path& folder) {
    const std::string input = Path(name).replace_extension(".in");
    return input != name && !old.lists(input) && fs::exists(path_in(folder, input));
}

// What the plan was not asked about stays as it is.
Manifest next_manifest(const Plan& plan, const PlannedFiles& files, const Manifest& old) {
    Manifest manifest;
    for (const Manifest::Entry& entry : old.entries()) {
        if (!plan.covers(Path(entry.first).replace_extension())) manifest.add(entry);
    }
    for (const PlannedFile& file : files) manifest.add({file.name, file.wanted});
    return manifest;
}

// An input that a step names is its author's from then on, even if it was once generated.
Manifest generated_files(const Plan& plan, const Path& folder) {
    Manifest manifest = load_generated(folder, plan.has_samples_beside());
    for (const Path& input : plan.named_inputs()) manifest.remove(input.lexically_relative(folder));
    return manifest;
}

Drift find_drift(const PlannedFiles& files, const Manifest& planned, const Manifest& old, const Path& folder) {
    Drift drift;
    for (const PlannedFile& file : files) {
        if (file.found != file.wanted) (file.found.empty() ? drift.missing : drift.different).push_back(file.name);
        if (file.unrepeatable) drift.unrepeatable.push_back(Path(file.name).replace_extension());
    }
    for (const Manifest::Entry& entry : old.entries()) {
        const std::string& name = entry.first;
        const bool counted = !drift.stale.empty() && drift.stale.back() == name;
        if (counted || planned.lists(name) || !fs::exists(path_in(folder, name))) continue;
        if (!answers_a_written_input(name, old, folder)) drift.stale.push_back(name);
    }
    return drift;
}

// For each test, a file of its own that gen did not write, or that was edited since, and that will not be written now.
// That may be an answer under any name that a plain folder takes.
std::map<std::string, std::string> users_files(const Words& names, const Manifest& planned, const Manifest& old,
                                               const Path& folder) {
    std::set<Path> tests;
    std::set<Path> places;
    for (const std::string& name : names) {
        tests.insert(Path(name).replace_extension());
        places.insert(Path(name).parent_path());
    }
    std::map<std::string, std::string> found;
    for (const Path& place : places) {
        if (!fs::is_directory(path_in(folder, place / ""))) continue;
        for (const Path& path : list_folder(path_in(folder, place / ""))) {
            const std::string name = place / path.filename();
            if (!tests.contains(place / path.stem()) || planned.lists(name) || !is_named_like_a_test(path.filename()))
                continue;
            if (!old.lists(name) || !old.has({name, stored_fingerprint(path)})) found[place / path.stem()] = path;
        }
    }
    return found;
}

void refuse_to_outdate_answers(const PlannedFiles& files, const Manifest& planned, const Manifest& old,
                               const Path& folder) {
    Words new_inputs;
    for (const PlannedFile& file : files) {
        const bool restored = file.found.empty() && old.has({file.name, file.wanted});
        if (file.name.ends_with(".in") && file.found != file.wanted && !restored) new_inputs.push_back(file.name);
    }
    const auto answers = users_files(new_inputs, planned, old, folder);
    if (answers.empty()) return;
    throw InputError(fmt::format(
        "{}: this answer is yours, and would stand beside a new input{}; move it away, or write the tests to "
        "another folder. Nothing was changed",
        answers.begin()->second, answers.size() > 1 ? ", like " + plural(answers.size() - 1, "other") : ""));
}

// A test with a file of the user's stays whole, and is hand-written from now on.
void remove_stale(Words& stale, const Manifest& planned, const Manifest& old, const FolderJob& job,
                  TestChange& change) {
    const auto kept = users_files(stale, planned, old, job.folder);
    for (const auto& [test, file] : kept)
        job.warn(fmt::format("{} is no longer planned, but stays because you wrote or edited {}", test, file));
    std::erase_if(stale, [&](const std::string& name) { return kept.contains(Path(name).replace_extension()); });
    for (const std::string& name : stale) change.remove(name);
}

// Each test is known by its name without the number, and by its turn among those of that name.
using Turn = std::pair<std::string, std::size_t>;

std::map<std::string, Turn> turns_in(const Manifest& manifest) {
    const std::regex number("[0-9]{2,}-");
    std::map<std::string, std::size_t> seen;
    std::map<std::string, Turn> turns;
    for (const auto& [name, hash] : manifest.entries()) {
        if (!name.ends_with(".in") || turns.contains(name)) continue;
        const std::string step = std::regex_replace(name, number, "");
        turns[name] = {step, seen[step]++};
    }
    return turns;
}

// The user's files that go by a generated test's name, such as X.yaml and X.files, each with that test's input.
std::map<Path, std::string> attached_files(const Manifest& old, const Path& folder) {
    std::set<Path> places;
    for (const Manifest::Entry& entry : old.entries()) places.insert(Path(entry.first).parent_path());
    std::map<Path, std::string> attached;
    for (const Path& place : places) {
        if (!fs::is_directory(path_in(folder, place / ""))) continue;
        for (const Path& path : list_folder(path_in(folder, place / ""))) {
            const std::string input = (place / path.stem()).string() + ".in";
            if (path.has_extension() && path.extension() != ".in" && path.extension() != ".ans" && old.lists(input))
                attached[path] = input;
        }
    }
    return attached;
}

// Such a file must not be left behind by its test, or fall to another one.
void refuse_to_detach_settings(const Words& removed, const Manifest& planned, const Manifest& old, const Path& folder) {
    const auto attached = attached_files(old, folder);
    if (attached.empty()) return;
    const auto old_turns = turns_in(old);
    const auto new_turns = turns_in(planned);
    const auto new_name = [&](const std::string& input) -> std::string {
        const std::string& hash = old.entries().lower_bound({input, ""})->second;
        if (planned.has({input, hash})) return input;
        for (const Manifest::Entry& entry : planned.entries()) {
            if (entry.second == hash && entry.first.ends_with(".in") && !old.has(entry)) return entry.first;
        }
        for (const auto& [name, turn] : new_turns) {
            if (turn == old_turns.at(input)) return name;
        }
        return "";
    };
    Words faults;
    for (const auto& [file, input] : attached) {
        const bool stays_by_hand = !planned.lists(input) && std::ranges::count(removed, input) == 0;
        const std::string name = stays_by_hand ? input : new_name(input);
        if (name == input) continue;
        faults.push_back(file.string() + (name.empty()
                                              ? ": its test is no longer planned"
                                              : ": its test would become " + Path(name).replace_extension().string()));
    }
    if (faults.empty()) return;
    throw InputError(join(faults, "\n") +
                     "\nMove each such file away, run gavel gen, and put it back under its test's new name. Nothing "
                     "was changed");
}

StagedTests staged_tests(const PlannedFiles& files, const Drift& drift, const Path& folder) {
    StagedTests staged{.removed = drift.stale};
    for (const PlannedFile& file : files) {
        if (file.draft.empty()) continue;
        const std::string test = Path(file.name).replace_extension();
        const StagedTests::Files stored{path_in(folder, test + ".in"), path_in(folder, test + ".ans")};
        StagedTests::Files& both = staged.changed.try_emplace(test, stored).first->second;
        (file.name.ends_with(".in") ? both.input : both.answer) = file.draft;
    }
    return staged;
}

}  // namespace

Words Drift::describe() const {
    Words lines;
    for (const std::string& name : unrepeatable)
        lines.push_back(name + ": the generator is not repeatable; the same arguments gave two different inputs");
    for (const std::string& name : different) lines.push_back(name + " differs from what the plan makes");
    for (const std::string& name : missing) lines.push_back(name + " is missing");
    for (const std::string& name : stale) lines.push_back(name + " is no longer planned");
    return lines;
}

Drift check_tests(const Plan& plan, const FolderJob& job) {
    const Manifest old = generated_files(plan, job.folder);
    const PlannedFiles files = make_files(plan, job, old, nullptr);
    return find_drift(files, next_manifest(plan, files, old), old, job.folder);
}

Drift write_tests(const Plan& plan, const FolderJob& job) {
    TestChange change(plan, job);
    const Manifest old = generated_files(plan, job.folder);
    const PlannedFiles files = make_files(plan, job, old, &change);
    const Manifest planned = next_manifest(plan, files, old);
    Drift drift = find_drift(files, planned, old, job.folder);
    refuse_to_outdate_answers(files, planned, old, job.folder);
    remove_stale(drift.stale, planned, old, job, change);
    refuse_to_detach_settings(drift.stale, planned, old, job.folder);
    if (job.approve) job.approve(staged_tests(files, drift, job.folder));
    change.commit(planned, plan.choice());
    return drift;
}

}  // namespace gavel
