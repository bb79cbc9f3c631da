#pragma once

#include <cstdint>

namespace assay::simd {

// One key-value head of one sequence, in a cache. Its part of a block is the values,
// [kv_block][size], and then the keys, [size][kv_block].
struct CachedHead {
  void* cache;  // its part of block 0
  bool is_f16;
  std::int64_t block_stride;   // in elements
  const std::int64_t* blocks;  // those of the sequence, in order
  std::int64_t size;
};

// Consecutive tokens, each with the `group` query heads that share one key-value head.
struct QueryGroups {
  const float* query;
  float* out;
  std::int64_t stride;  // between tokens, in both
  std::int64_t group;
  std::int64_t tokens;
  std::int64_t first_position;
  float scale;
};

void store_token(const CachedHead& head, std::int64_t position, const float* key,
                 const float* value);

// Causal. A query's result does not depend on which others are computed with it.
void attend_cached(const CachedHead& head, const QueryGroups& queries);

}  // namespace assay::simd
