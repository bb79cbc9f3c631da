// Tantivy's part of an index: entries that are found by their words or their tags.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

struct BridgeReader;
struct BridgeWriter;

namespace assay {

using Tags = std::span<const std::uint64_t>;

struct StoredEntry {
  std::uint64_t address = 0;  // valid for one reader
  std::uint64_t version = 0;  // this and `content` come only from a listing
  std::uint64_t content = 0;
  float score = 0;
};

// One commit, whatever a writer does later. Thread-safe. As a filter, no tags means all entries.
class StoreReader {
 public:
  explicit StoreReader(std::filesystem::path folder);

  const std::string& note() const { return note_; }
  std::size_t count(Tags any_of = {}) const;
  std::vector<StoredEntry> list(Tags any_of) const;
  // `visit` must not throw.
  void visit_all(Tags any_of, std::function<void(const StoredEntry&)> visit) const;
  // By BM25, best first. With tags, the entries that have none of the words come last.
  std::vector<StoredEntry> search(std::string_view words, Tags any_of, std::size_t count) const;
  std::string payload(std::uint64_t address) const;

 private:
  void require(bool succeeded, const std::string& cause) const;

  std::filesystem::path folder_;
  std::string note_;
  std::unique_ptr<BridgeReader, void (*)(BridgeReader*)> reader_;
};

// Nothing that it does is seen before commit().
class StoreWriter {
 public:
  // Makes an empty store if the folder has none.
  StoreWriter(std::filesystem::path folder, int threads);

  void add(std::string_view words, Tags tags, std::uint64_t version, std::uint64_t content,
           std::string_view payload);
  void remove(std::uint64_t tag);
  // The last call.
  void commit(std::string_view note);

 private:
  void require(bool succeeded, const std::string& cause) const;

  std::filesystem::path folder_;
  std::unique_ptr<BridgeWriter, void (*)(BridgeWriter*)> writer_;
};

}  // namespace assay
