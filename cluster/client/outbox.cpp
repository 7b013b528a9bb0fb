#include "cluster/client/outbox.h"

#include "checker/support/hash.h"
#include "checker/support/interrupt.h"

namespace gavel::cluster {
namespace {

FileId identify(const Blob& content) {
    throw_if_interrupted();
    return {Hasher().add(content).hex(), content.size()};
}

}  // namespace

FileId Outbox::send(const Blob& content) {
    FileId file = identify(content);
    if (!sent_.contains(file.hash)) upload(file, content);
    return file;
}

FileId Outbox::promise(const Path& file) {
    FileId id = identify(Blob::open(file));
    promised_.emplace(id.hash, file);
    return id;
}

void Outbox::keep_promise(const std::string& hash) {
    if (sent_.contains(hash)) return;
    const auto promise = promised_.find(hash);
    if (promise == promised_.end()) throw BadMessage("it asks for a file that is not of this run");
    const Blob content = Blob::open(promise->second);
    const FileId file = identify(content);
    if (file.hash != hash) throw InputError(promise->second + ": changed while it was in use");
    upload(file, content);
}

void Outbox::upload(const FileId& file, const Blob& content) {
    for (std::uint64_t number = 0; number < file.chunks(); ++number) {
        throw_if_interrupted();
        store_(run_.chunk(file, number), content.read(number * chunk_size.count, chunk_size));
    }
    sent_.insert(file.hash);
}

}  // namespace gavel::cluster
