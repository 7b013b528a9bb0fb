#include "testgen/strength/probes.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <set>

namespace gavel::strength {
namespace {

constexpr std::string_view trace_mark = "gavel-trace ";
constexpr std::size_t most_watched_sites = 4000;  // the trace must fit in the end of standard error that is kept

// In a file of its own, out of the reach of the solution's macros.
constexpr std::string_view c_runtime = R"(#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
unsigned gavel_hits[SITES], gavel_site = SITES, gavel_mutant;
__attribute__((constructor(101))) static void gavel_start(void) {
    const char* chosen = getenv("GAVEL_MUTANT");
    if (chosen) sscanf(chosen, "%u %u", &gavel_site, &gavel_mutant);
}
__attribute__((destructor)) static void gavel_finish(void) {
    static char line[SITES + 64];
    unsigned path = 0, at = sprintf(line, "\ngavel-trace ");
    for (unsigned site = 0; site < SITES; ++site) {
        line[at++] = '0' + (gavel_hits[site] ? 32 - __builtin_clz(gavel_hits[site]) : 0);
        path = path * 1000003 + gavel_hits[site];
    }
    at += sprintf(line + at, " %u\n", path);
    if (write(2, line, at) < 0) return;
}
)";

constexpr std::string_view c_declarations =
    "extern unsigned gavel_hits[]; extern const unsigned gavel_site, gavel_mutant;\n";

constexpr std::string_view java_runtime = R"(final class GavelProbe extends Thread {
    static final int[] hits = new int[SITES];
    static final int site = chosen(0), mutant = chosen(1);
    static { Runtime.getRuntime().addShutdownHook(new GavelProbe()); }
    static int chosen(int word) {
        String chosen = System.getenv("GAVEL_MUTANT");
        return chosen == null ? -1 : Integer.parseInt(chosen.split(" ")[word]);
    }
    static boolean passes(int at) { ++hits[at]; return site != at; }
    public void run() {
        StringBuilder line = new StringBuilder("\ngavel-trace ");
        for (int count : hits) line.append((char) ('0' + 32 - Integer.numberOfLeadingZeros(count)));
        System.err.println(line.append(' ').append(java.util.Arrays.hashCode(hits)));
    }
}
)";

constexpr std::string_view python_runtime =
    "_gavel_hits = [0] * SITES; __import__('atexit').register(lambda b=__import__('builtins'): "
    "__import__('os').write(2, ('\\ngavel-trace %s 0\\n' % ''.join(b.chr(48 + count.bit_length()) "
    "for count in _gavel_hits)).encode()))\n";

}  // namespace

ProbedSource::ProbedSource(const SourceTokens& tokens, const std::vector<Site>& sites,
                           const std::vector<Mutation>& mutations)
    : tokens_(tokens), sites_(sites), mutations_(mutations) {
    for (std::size_t at = 0; at < mutations.size(); ++at) {
        const std::optional<std::size_t> site = mutations[at].site;
        if (!site || *site >= most_watched_sites) continue;
        std::vector<std::size_t>& choices = choices_[*site];
        if (mutations[at].can_switch) choices.push_back(at);
    }
}

// Each choice starts a line, so that the line of a compile error tells which one is at fault.
void ProbedSource::write_site(std::size_t index, std::string& text) {
    const Site& site = sites_[index];
    const std::string original = edited(tokens_.source(), {}, site.begin, site.end);
    const bool is_statement = site.kind == Site::Kind::statement;
    owners_[text.size()] = {index};
    if (tokens_.syntax() == Syntax::python) {
        text += is_statement ? fmt::format("_gavel_hits[{}] += 1; {}", index, original)
                             : fmt::format("(_gavel_hits.__setitem__({}, 1) or ({}))", index, original);
        return;
    }
    const bool java = tokens_.syntax() == Syntax::java;
    const auto arm = [&](const std::string& test, const std::string& code) {
        if (is_statement) return test.empty() ? "{ " + code + " }" : fmt::format("if ({}) {{ {} }} else", test, code);
        const std::string value = fmt::format("{}({})", site.kind == Site::Kind::value ? "" : "!!", code);
        return test.empty() ? value : fmt::format("{} ? {} :", test, value);
    };
    text += is_statement ? "{ " : "(";
    text += arm(java ? fmt::format("GavelProbe.passes({})", index)
                     : fmt::format("(++gavel_hits[{0}], gavel_site != {0})", index),
                original);
    const std::vector<std::size_t>& choices = choices_.at(index);
    if (choices.empty()) text += arm("", original);
    for (const std::size_t mutation : choices) {
        text += '\n';
        owners_[text.size()] = {index, mutation};
        const std::string test = fmt::format("{} == {}", java ? "GavelProbe.mutant" : "gavel_mutant", mutation);
        text += arm(mutation == choices.back() ? "" : test,
                    edited(tokens_.source(), mutations_[mutation].edits, site.begin, site.end));
    }
    text += is_statement ? " }\n" : ")\n";
}

SourceFiles ProbedSource::write(SourceFiles source, std::size_t file) {
    const std::string_view original = tokens_.source();
    const Syntax syntax = tokens_.syntax();
    const auto sized = [&](std::string_view runtime) {
        return replace_all(std::string(runtime), "SITES", std::to_string(std::min(sites_.size(), most_watched_sites)));
    };
    std::string text;
    std::size_t copied = 0;
    if (syntax == Syntax::python) {
        text = sized(python_runtime);
    } else if (syntax == Syntax::java) {
        source.files.push_back({"GavelProbe.java", sized(java_runtime)});
    } else {
        source.files.push_back({syntax == Syntax::c ? "gavel_probe.c" : "gavel_probe.cpp", sized(c_runtime)});
        // A precompiled header is used only if no code comes before it.
        const std::size_t header = original.substr(0, sites_.front().begin).find("bits/stdc++.h");
        if (header != std::string_view::npos) copied = std::min(original.find('\n', header) + 1, sites_.front().begin);
        text.append(original.substr(0, copied)).append(c_declarations);
    }
    owners_.clear();
    for (const auto& watched : choices_) {
        const Site& site = sites_[watched.first];
        text += original.substr(copied, site.begin - copied);
        write_site(watched.first, text);
        copied = site.end;
    }
    text += original.substr(copied);

    source.files[file].content = text_ = text;
    return source;
}

bool ProbedSource::leave_out_blamed(std::string_view log, const std::string& file_name) {
    bool blamed = false;
    const std::vector<std::string_view> lines = split(text_, '\n');
    for (const std::string_view message : split(log, '\n')) {
        const std::size_t name = message.find(file_name + ':');
        if (name == std::string_view::npos || !(contains(message, "error") || contains(message, "required from here")))
            continue;
        const std::string place(message.substr(name + file_name.size() + 1));
        const std::string_view line =
            lines[std::clamp(std::strtoul(place.c_str(), nullptr, 10), 1UL, lines.size()) - 1];
        const auto after = owners_.upper_bound(static_cast<std::size_t>(line.data() - text_.data()) + line.size());
        if (after == owners_.begin()) continue;
        const Owner& owner = std::prev(after)->second;
        const auto site = choices_.find(owner.site);
        if (site == choices_.end()) continue;
        blamed = true;
        if (!owner.mutation || (std::erase(site->second, *owner.mutation) > 0 && site->second.empty()))
            choices_.erase(site);
    }
    return blamed;
}

std::optional<Program> ProbedSource::switched_to(Program program, std::size_t mutation) const {
    const auto site = choices_.find(mutations_[mutation].site.value_or(SIZE_MAX));
    if (site == choices_.end() || std::ranges::count(site->second, mutation) == 0) return std::nullopt;
    program.environment.push_back(fmt::format("GAVEL_MUTANT={} {}", *mutations_[mutation].site, mutation));
    program.key += program.environment.back();
    return program;
}

Trace ProbedSource::trace_in(std::string_view errors) const {
    const std::size_t mark = errors.rfind(trace_mark);
    if (mark == std::string_view::npos) return {};
    const auto words = split(trim(errors.substr(mark + trace_mark.size())), ' ');
    if (words.size() != 2 || words[0].size() != std::min(sites_.size(), most_watched_sites)) return {};
    Trace trace{std::string(words[0]), std::string(words[1])};
    for (std::size_t site = 0; site < trace.counts.size(); ++site) {
        if (!choices_.contains(site)) trace.counts[site] = '-';
    }
    return trace;
}

}  // namespace gavel::strength
