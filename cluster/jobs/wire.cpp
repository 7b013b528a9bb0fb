#include "cluster/jobs/wire.h"

#include <cmath>

namespace gavel::cluster {
namespace {

void check_file_name(const std::string& name) {
    if (!name.empty() && !is_safe_name(name)) throw BadMessage(in_quotes(name) + " leads out of its folder");
}

}  // namespace

Source source_of(SourceFiles files) {
    Source source{.path = files.name};
    source.contents = std::make_shared<const SourceFiles>(std::move(files));
    return source;
}

SourceFiles Packer::of(const Source& source) {
    SourceFiles files = read_source(source, *table);
    languages.insert(files.language);
    return files;
}

SentFile Packer::of(const NamedFile& file) const {
    return {file.name, outbox->send(Blob::of(file.content)), file.executable};
}

void Unpacker::read(Decoder<Unpacker>& decoder, Source& source) {
    room = most_source_bytes;
    source = source_of(decoder.get<SourceFiles>());
    check_file_name(source.contents->entry);
    if (source.contents->files.size() > most_source_files) throw BadMessage("a program has too many files");
}

void Unpacker::read(Decoder<Unpacker>& decoder, NamedFile& file) {
    const auto sent = decoder.get<SentFile>();
    check_file_name(sent.name);
    file = {sent.name, files->read(sent.content, room), sent.executable};
    room.count -= file.content.size();
}

void Unpacker::read(Decoder<Unpacker>& decoder, Path& folder) const {
    if (const auto bundle = decoder.get<std::optional<FileId>>()) folder = files->fetch_folder(*bundle);
}

void Unpacker::read(Decoder<Unpacker>& decoder, std::vector<Path>& /*origins*/) {
    decoder.get<bool>();
}

void Unpacker::check(const std::string& text) {
    if (text.find('\0') != std::string::npos) throw BadMessage("a text holds a null byte");
}

void Unpacker::check(const JudgingRules& rules) {
    check_file_name(rules.input_file);
    check_file_name(rules.output_file);
    for (const Limits& limits : {rules.limits, rules.checker_limits, rules.compile_limits}) {
        if (limits.processes < 1 || limits.processes > 1024) throw BadMessage("processes is out of range");
    }
    if (!std::isfinite(rules.time_scale) || rules.time_scale < 0.001 || rules.time_scale > 1000) {
        throw BadMessage("time_scale is out of range");
    }
}

}  // namespace gavel::cluster
