#include "assay/tensor/nn/batch.h"

#include <map>

namespace assay {

void PackedBatch::add(const Tokens& sequence) {
  segments.push_back({.offset = std::ssize(ids), .count = std::ssize(sequence.ids)});
  ids.insert(ids.end(), sequence.ids.begin(), sequence.ids.end());
  types.insert(types.end(), sequence.types.begin(), sequence.types.end());
}

std::vector<std::int64_t> PackedBatch::positions(std::int64_t first) const {
  std::vector<std::int64_t> positions;
  positions.reserve(ids.size());
  for (const Segment& segment : segments) {
    for (std::int64_t i = 0; i < segment.count; ++i) positions.push_back(first + i);
  }
  return positions;
}

void DecoderBatch::add(std::span<const std::int64_t> tokens, std::int64_t position,
                       std::span<const std::int64_t> blocks) {
  layout.sequences.push_back({{std::ssize(ids), std::ssize(tokens), position}, blocks});
  ids.insert(ids.end(), tokens.begin(), tokens.end());
}

void DecoderBatch::add_whole(std::span<const std::int64_t> tokens) {
  for (std::int64_t i = 0; i < std::ssize(tokens); ++i) wanted.push_back(std::ssize(ids) + i);
  add(tokens, 0, {});
}

std::vector<std::vector<std::size_t>> plan_batches(std::span<const Tokens> sequences,
                                                   std::size_t batch_tokens) {
  std::multimap<std::size_t, std::size_t, std::greater<>> waiting;  // by length, longest first
  for (std::size_t i = 0; i < sequences.size(); ++i) waiting.emplace(sequences[i].ids.size(), i);

  std::vector<std::vector<std::size_t>> batches;
  while (!waiting.empty()) {
    auto& batch = batches.emplace_back();
    std::size_t used = 0;
    for (auto next = waiting.begin(); next != waiting.end();) {
      used += next->first;
      batch.push_back(next->second);
      waiting.erase(next);
      next = used < batch_tokens ? waiting.lower_bound(batch_tokens - used) : waiting.end();
    }
  }
  return batches;
}

}  // namespace assay
