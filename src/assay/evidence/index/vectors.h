// The embeddings of an index, in FAISS files. Each is named by the text that it embeds, so one that
// no passage has is harmless, and the files need not change together with a commit.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace faiss {
struct Index;
}

namespace assay {

// A full shard is clustered and quantised to a byte a value. The last one is exact until then.
inline constexpr std::size_t default_shard_size = 32'768;

class VectorWriter {
 public:
  // `dimensions` is that of every vector.
  VectorWriter(std::filesystem::path folder, std::size_t dimensions,
               std::size_t shard_size = default_shard_size);
  ~VectorWriter();
  VectorWriter(const VectorWriter&) = delete;
  VectorWriter& operator=(const VectorWriter&) = delete;

  bool has(std::uint64_t id) const;
  // Saves now and then, so that an interrupted run loses little. The ids are new and distinct.
  void add(std::span<const std::uint64_t> ids, std::span<const std::vector<float>> vectors);
  void save();
  // `wanted` is sorted.
  void keep_only(std::span<const std::uint64_t> wanted);

 private:
  void start_shard();
  void seal_shard();

  std::filesystem::path folder_;
  std::size_t dimensions_;
  std::size_t shard_size_;
  std::vector<std::uint64_t> ids_;  // sorted
  std::unique_ptr<faiss::Index> open_shard_;
  std::size_t open_number_ = 0;
  std::size_t unsaved_ = 0;
};

class VectorReader {
 public:
  struct Neighbour {
    std::uint64_t id;
    float similarity;
  };

  VectorReader(const std::filesystem::path& folder, std::size_t dimensions);
  ~VectorReader();
  VectorReader(const VectorReader&) = delete;
  VectorReader& operator=(const VectorReader&) = delete;

  // Nearest first; only among `among`, unless that is empty. Thread-safe.
  std::vector<Neighbour> nearest(std::span<const float> query, std::size_t count,
                                 std::span<const std::uint64_t> among) const;

 private:
  std::vector<std::unique_ptr<faiss::Index>> shards_;
};

}  // namespace assay
