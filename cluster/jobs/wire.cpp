#include "cluster/jobs/wire.h"

#include <cmath>

namespace gavel::cluster {

TestResult unpack_result(const json& value) {
    try {
        return result_from_json(value);
    } catch (const JudgeError& error) {
        throw BadMessage(error.what());
    }
}

json Packer::pack(const SourceFiles& source) {
    packed_languages_.insert(source.language);
    json files = json::array();
    for (const NamedFile& file : source.files) {
        files.push_back({{"name", bytes_to_json(file.name)},
                         {"executable", file.executable},
                         {"content", file_to_json(outbox_.send(Blob::of(file.content)))}});
    }
    return {{"name", bytes_to_json(source.name)},
            {"language", bytes_to_json(source.language)},
            {"entry", bytes_to_json(source.entry)},
            {"flags", words_to_json(source.flags)},
            {"files", std::move(files)},
            {"included", words_to_json(source.included)},
            {"hidden", bytes_to_json(source.hidden)},
            {"works_among_own_files", source.works_among_own_files}};
}

SourceFiles unpack_files(const json& value, ReceivedFiles& files) {
    SourceFiles source{text_at(value, "name"), text_at(value, "language"), file_name_at(value, "entry"),
                       words_at(value, "flags")};
    source.works_among_own_files = flag_at(value, "works_among_own_files");
    source.included = words_at(value, "included");
    source.hidden = text_at(value, "hidden");
    Bytes room = most_source_bytes;
    for (const json& entry : list_at(value, "files", most_source_files)) {
        NamedFile file{file_name_at(entry, "name"), files.read(file_at(entry, "content"), room),
                       flag_at(entry, "executable")};
        room.count -= file.content.size();
        source.files.push_back(std::move(file));
    }
    return source;
}

void Unpacker::read(const json& object, const char* key, Source& source) {
    source.contents = std::make_shared<const SourceFiles>(unpack_files(field(object, key), files_));
    source.path = source.contents->name;
}

void Unpacker::read(const json& object, const char* key, Path& folder) {
    if (!field(object, key).is_null()) folder = files_.fetch_folder(file_at(object, key));
}

void Unpacker::read(const json& object, const char* key, std::string& text) {
    text = text_at(object, key);
    if (text.find('\0') != std::string::npos) throw BadMessage(std::string(key) + " holds a null byte");
}

void Unpacker::read(const json& object, const char* key, Duration& duration) {
    duration = field(object, key) == 0 ? Duration() : duration_at(object, key);
}

JudgingRules Unpacker::rules(const json& plan) {
    auto rules = get<JudgingRules>(plan, "rules");
    for (const char* const key : {"input_file", "output_file"}) file_name_at(plan["rules"], key);
    for (const char* const key : {"limits", "checker_limits", "compile_limits"}) {
        count_at(plan["rules"][key], "processes", 1, 1024);
    }
    if (!std::isfinite(rules.time_scale) || rules.time_scale < 0.001 || rules.time_scale > 1000) {
        throw BadMessage("time_scale is out of range");
    }
    return rules;
}

}  // namespace gavel::cluster
