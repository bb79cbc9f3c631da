#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "assay/tensor/kernels/types.h"

namespace assay {

// The keys and values of earlier tokens, in blocks of kv_block tokens. The caller decides which
// sequence uses which blocks.
class KvCache {
 public:
  struct Shape {
    std::int64_t layers;
    std::int64_t heads;  // of keys and values
    std::int64_t head_size;
  };

  // The tuned back end stores f32 or f16 on the CPU. The plain one stores its activations' type.
  KvCache(Shape shape, at::TensorOptions storage, bool tuned);

  std::int64_t bytes_per_token() const;

  // Grows to hold the layout's blocks, and makes its copies. Call it once before the layers.
  void prepare(const CacheLayout& layout);

  // Stores `key` and `value`, and then lets each query attend to its sequence up to itself. So a
  // sequence may use a block that another fills in the same call.
  at::Tensor attend(std::int64_t layer, const at::Tensor& query, const at::Tensor& key,
                    const at::Tensor& value, const CacheLayout& layout, float scale);

 private:
  Shape shape_;
  bool tuned_;
  std::vector<at::Tensor> layers_;  // each [blocks, heads, 2, kv_block, head size]
};

}  // namespace assay
