// Attention without a cache, and without holding the scores, in the two forms that ops.h describes.
// Each sequence attends to itself and to its prefixes. `key` and `value` may have fewer heads.
#pragma once

#include <ATen/core/Tensor.h>

#include "assay/tensor/kernels/types.h"

namespace assay {

namespace plain {

at::Tensor causal_attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                            const CacheLayout& layout, std::int64_t head_size);

}  // namespace plain

namespace tuned {

// It has gradients too.
at::Tensor causal_attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                            const CacheLayout& layout, std::int64_t head_size);

}  // namespace tuned
}  // namespace assay
