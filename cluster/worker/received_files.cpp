#include "cluster/worker/received_files.h"

#include <fmt/core.h>

#include <algorithm>

#include "checker/cache/cache.h"
#include "checker/cache/store.h"
#include "checker/sandbox/bundle.h"

namespace gavel::cluster {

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
    if (!take_from_cache(file.hash, place_of(file))) {
        download(file);
        untrimmed_ = untrimmed_ + file.size;
    }
    total_ = total_ + file.size;
    if (untrimmed_ * 16 > cap_) {
        trim_cache([](const std::string& /*damage*/) {});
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

void ReceivedFiles::download(const FileId& file) const {
    AtomicFile copy(place_of(file));
    for (std::uint64_t number = 0; number < file.chunks(); ++number) {
        const std::string subject = link_.names().chunk(file, number);
        std::optional<std::string> chunk = link_.load(subject);
        if (!chunk) {
            link_.ask({.file = file.hash});
            chunk = link_.load(subject);
        }
        if (!chunk || chunk->size() > chunk_size.count) throw JudgeError("a part of a file did not arrive");
        copy.write(*chunk);
    }
    copy.commit();
    if (content_hash(Blob::open(place_of(file))) != file.hash) {
        std::error_code ignored;
        fs::remove(place_of(file), ignored);
        throw JudgeError("a file arrived damaged: it does not have its hash");
    }
    keep_in_cache(file.hash, place_of(file));
}

}  // namespace gavel::cluster
