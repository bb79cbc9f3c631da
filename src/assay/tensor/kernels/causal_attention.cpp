#include "assay/tensor/kernels/causal_attention.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/full.h>
#include <ATen/ops/scaled_dot_product_attention.h>

#include <limits>

namespace assay::plain {

at::Tensor causal_attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                            const CacheLayout& layout, std::int64_t head_size) {
  std::vector<std::int64_t> counts;
  counts.reserve(layout.sequences.size());
  for (const CachedSegment& sequence : layout.sequences) counts.push_back(sequence.rows.count);
  const auto queries = query.split_with_sizes(counts);
  const auto keys = key.split_with_sizes(counts);
  const auto values = value.split_with_sizes(counts);
  const auto by_head = [&](const at::Tensor& x) {
    return x.view({1, x.size(0), -1, head_size}).transpose(1, 2);
  };

  std::vector<at::Tensor> outputs;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const CachedSegment& sequence = layout.sequences[i];
    const std::int64_t before = sequence.rows.position;
    const auto whole = [&](const std::vector<at::Tensor>& parts) {
      std::vector path = {parts[i]};
      for (const std::size_t prefix : layout.prefixes_of(sequence))
        path.insert(path.begin(), parts[prefix]);
      return by_head(before > 0 ? at::cat(path) : parts[i]);
    };
    std::optional<at::Tensor> mask;
    if (before > 0) {
      mask = at::full({counts[i], before + counts[i]}, -std::numeric_limits<float>::infinity(),
                      query.options())
                 .triu_(before + 1);
    }
    outputs.push_back(at::scaled_dot_product_attention(by_head(queries[i]), whole(keys),
                                                       whole(values), mask, 0, !mask, std::nullopt,
                                                       /*enable_gqa=*/true)
                          .transpose(1, 2)
                          .reshape({counts[i], -1}));
  }
  return outputs.size() == 1 ? outputs[0] : at::cat(outputs);
}

}  // namespace assay::plain
