#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "assay/tensor/kernels/types.h"

namespace assay {

struct Tokens {
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> types;  // 0 for the first text of a pair; the second's may be 1
};

// Sequences end to end, with no padding.
struct PackedBatch {
  std::vector<std::int64_t> ids;
  std::vector<std::int64_t> types;
  std::vector<Segment> segments;

  void add(const Tokens& sequence);
  // Each token's place in its sequence, counted from `first`.
  std::vector<std::int64_t> positions(std::int64_t first) const;
};

// The new tokens of several sequences, end to end.
struct DecoderBatch {
  std::vector<std::int64_t> ids;
  CacheLayout layout;
  std::vector<std::int64_t> wanted;  // the rows whose logits are read
  bool recomputes = false;           // the backward pass runs each layer again, to save memory

  void add(std::span<const std::int64_t> tokens, std::int64_t position,
           std::span<const std::int64_t> blocks);
  // A sequence from its start, with every row wanted, for a pass without a cache.
  void add_whole(std::span<const std::int64_t> tokens);
};

// Groups the indices of `sequences` into batches that come as close to `batch_tokens` as they can.
// A longer sequence gets a batch to itself.
std::vector<std::vector<std::size_t>> plan_batches(std::span<const Tokens> sequences,
                                                   std::size_t batch_tokens);

}  // namespace assay
