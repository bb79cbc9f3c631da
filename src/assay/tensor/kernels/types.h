#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace assay {

enum class Activation { none, gelu, gelu_tanh, relu, tanh };

// The rows of one sequence in a packed batch. They are its tokens from `position` on.
struct Segment {
  std::int64_t offset = 0;
  std::int64_t count = 0;
  std::int64_t position = 0;
};

// Segment i of the queries attends to segment i of the keys, which is always a whole sequence.
struct AttentionLayout {
  std::span<const Segment> queries;
  std::span<const Segment> keys;
  std::int64_t heads = 1;
  float scale = 1;
  bool causal = false;
};

// The tokens in one block of a KV cache.
constexpr std::int64_t kv_block = 16;

struct CachedSegment {
  Segment rows;
  std::span<const std::int64_t> blocks;  // of the whole sequence, up to the last of these rows
  // Without a cache, the earlier segment that ends where this one starts.
  std::size_t prefix = 0;
};

struct CacheLayout {
  std::vector<CachedSegment> sequences;
  std::int64_t blocks = 0;  // all are below this
  // Blocks that sequences shared until now, and their copies.
  std::vector<std::int64_t> copied_from;
  std::vector<std::int64_t> copied_to;

  // Without a cache, the segments that hold the tokens before those of one, the nearest first.
  std::vector<std::size_t> prefixes_of(const CachedSegment& segment) const {
    std::vector<std::size_t> all;
    for (const auto* at = &segment; at->rows.position > 0; at = &sequences.at(at->prefix))
      all.push_back(at->prefix);
    return all;
  }
};

constexpr std::int64_t round_up(std::int64_t value, std::int64_t step) {
  return (value + step - 1) / step * step;
}

}  // namespace assay
