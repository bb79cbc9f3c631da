#include "assay/evidence/index/store.h"

#include <assay_bridge.h>

#include <algorithm>
#include <utility>

#include "assay/base/error.h"

namespace assay {
namespace {

using Visit = std::function<void(const StoredEntry&)>;

BridgeTags bridged_tags(Tags tags) { return {tags.data(), tags.size()}; }

void on_found(void* visit, BridgeFound found) {
  (*static_cast<Visit*>(visit))({found.address, found.keys[0], found.keys[1], found.score});
}

}  // namespace

StoreReader::StoreReader(std::filesystem::path folder)
    : folder_(std::move(folder)), reader_(nullptr, bridge_reader_free) {
  std::string error;
  reader_.reset(
      bridge_reader_open(bridged(folder_.native()), into_string(note_), into_string(error)));
  require(reader_ != nullptr, error);
}

void StoreReader::require(bool succeeded, const std::string& cause) const {
  if (succeeded) return;
  throw Error(
      "{}: cannot read the index ({}); check its permissions, or delete it and add its files again",
      folder_.parent_path().string(), cause);
}

std::size_t StoreReader::count(Tags any_of) const {
  std::string error;
  std::size_t count = 0;
  require(bridge_reader_count(reader_.get(), bridged_tags(any_of), &count, into_string(error)),
          error);
  return count;
}

void StoreReader::visit_all(Tags any_of, Visit visit) const {
  std::string error;
  require(
      bridge_reader_list(reader_.get(), bridged_tags(any_of), &visit, on_found, into_string(error)),
      error);
}

std::vector<StoredEntry> StoreReader::list(Tags any_of) const {
  std::vector<StoredEntry> entries;
  visit_all(any_of, [&](const StoredEntry& entry) { entries.push_back(entry); });
  return entries;
}

std::vector<StoredEntry> StoreReader::search(std::string_view words, Tags any_of,
                                             std::size_t count) const {
  std::vector<StoredEntry> entries;
  Visit keep = [&](const StoredEntry& entry) { entries.push_back(entry); };
  std::string error;
  require(bridge_reader_search(reader_.get(), bridged(words), bridged_tags(any_of), count, &keep,
                               on_found, into_string(error)),
          error);
  return entries;
}

std::string StoreReader::payload(std::uint64_t address) const {
  std::string payload;
  std::string error;
  require(bridge_reader_payload(reader_.get(), address, into_string(payload), into_string(error)),
          error);
  return payload;
}

StoreWriter::StoreWriter(std::filesystem::path folder, int threads)
    : folder_(std::move(folder)), writer_(nullptr, bridge_writer_free) {
  // The calling thread reads and splits about as fast as a few workers index.
  constexpr int most_workers = 4;
  const BridgeWriterOptions options{
      .threads = static_cast<std::size_t>(std::clamp(threads, 1, most_workers)),
      .bytes_per_thread = 32 << 20,
      .merged_at_once = 16,
      .largest_merged = 2'000'000};
  std::string error;
  writer_.reset(bridge_writer_open(bridged(folder_.native()), options, into_string(error)));
  require(writer_ != nullptr, error);
}

void StoreWriter::require(bool succeeded, const std::string& cause) const {
  if (succeeded) return;
  throw Error(
      "{}: cannot write the index ({}); check its free space and permissions, and run the same "
      "command again",
      folder_.parent_path().string(), cause);
}

void StoreWriter::add(std::string_view words, Tags tags, std::uint64_t version,
                      std::uint64_t content, std::string_view payload) {
  const BridgeEntry entry{bridged(words), bridged_tags(tags), {version, content}, bridged(payload)};
  std::string error;
  require(bridge_writer_add(writer_.get(), &entry, into_string(error)), error);
}

void StoreWriter::remove(std::uint64_t tag) { bridge_writer_delete(writer_.get(), tag); }

void StoreWriter::commit(std::string_view note) {
  std::string error;
  require(bridge_writer_commit(writer_.release(), bridged(note), into_string(error)), error);
}

}  // namespace assay
