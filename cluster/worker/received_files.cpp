#include "cluster/worker/received_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/sandbox/bundle.h"
#include "checker/support/hash.h"
#include "checker/support/installation.h"

namespace gavel::cluster {
namespace {

Path received_folder() {
    return cache_folder("received");
}

bool has_content(const Path& path, const FileId& file) {
    const Blob content = Blob::open(path);
    return content.size() == file.size && Hasher().add(content).hex() == file.hash;
}

}  // namespace

bool ReceivedFiles::has(const FileId& file) {
    const std::lock_guard lock(mutex_);
    return present_.contains(file.hash);
}

Path ReceivedFiles::fetch(const FileId& file) {
    if (has(file)) return place_of(file);
    const std::lock_guard turn(fetching_);
    if (has(file)) return place_of(file);
    if (total_ + file.size > cap_) {
        throw JudgeError(fmt::format("the run's files need more than the worker's cache of {}; raise GAVEL_CACHE_SIZE",
                                     format_size(cap_)));
    }
    if (!take_from_cache(file)) {
        download(file);
        untrimmed_ = untrimmed_ + file.size;
    }
    total_ = total_ + file.size;
    if (untrimmed_ * 16 > cap_) {
        trim_received_files(cap_);
        untrimmed_ = {};
    }
    const std::lock_guard lock(mutex_);
    present_.insert(file.hash);
    return place_of(file);
}

std::string ReceivedFiles::read(const FileId& file, Bytes limit) {
    if (file.size > limit) throw BadMessage("it names a file of more than " + format_size(limit));
    return read_file(fetch(file), limit);
}

Path ReceivedFiles::fetch_folder(const FileId& bundle) {
    const Blob content = Blob::open(fetch(bundle));
    Path folder = place_of(bundle).concat(".files");
    const std::lock_guard turn(fetching_);
    if (fs::exists(folder)) return folder;
    const TempFolder draft;
    make_folder(draft.path() / "files");
    unpack(content, draft.path() / "files");
    fs::rename(draft.path() / "files", folder);
    return folder;
}

// A cached file is hashed again for each run, as a power cut or a careless hand may have changed it.
bool ReceivedFiles::take_from_cache(const FileId& file) const {
    const Path cached = received_folder() / file.hash;
    std::error_code error;
    fs::create_hard_link(cached, place_of(file), error);
    if (error) return false;
    if (has_content(place_of(file), file)) {
        fs::last_write_time(cached, fs::file_time_type::clock::now(), error);
        return true;
    }
    fs::remove(cached, error);
    fs::remove(place_of(file), error);
    return false;
}

void ReceivedFiles::download(const FileId& file) const {
    AtomicFile copy(place_of(file));
    for (std::uint64_t number = 0; number < file.chunks(); ++number) {
        const std::string subject = link_.names().chunk(file, number);
        std::optional<std::string> chunk = link_.load(subject);
        if (!chunk) {
            link_.ask({{"file", file.hash}});
            chunk = link_.load(subject);
        }
        if (!chunk || chunk->size() > chunk_size.count) throw JudgeError("a part of a file did not arrive");
        copy.write(*chunk);
    }
    copy.commit();
    std::error_code ignored;  // another run may have cached it meanwhile
    if (!has_content(place_of(file), file)) {
        fs::remove(place_of(file), ignored);
        throw JudgeError("a file arrived damaged: it does not have its hash");
    }
    fs::create_hard_link(place_of(file), received_folder() / file.hash, ignored);
}

void trim_received_files(Bytes cap) {
    struct Cached {
        Path path;
        fs::file_time_type used;
        Bytes size;
    };
    std::vector<Cached> files;
    for (Path& path : list_folder(received_folder())) {
        std::error_code gone;
        const auto used = fs::last_write_time(path, gone);
        const Bytes size{fs::file_size(path, gone)};
        if (!gone) files.push_back({std::move(path), used, size});
    }
    std::ranges::sort(files, std::greater(), &Cached::used);
    Bytes total;
    for (const Cached& file : files) {
        total = total + std::max(file.size, kibibytes(4));  // a tiny file takes a block too
        std::error_code gone;
        if (total > cap) fs::remove(file.path, gone);
    }
}

}  // namespace gavel::cluster
