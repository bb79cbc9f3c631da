// The operations that architectures are written over, on rows packed without padding: [tokens,
// width]. `plain` runs on any device and has gradients. `tuned` is f32 on the CPU, for inference,
// and gives a sequence the same bits whatever else is in its batch. The tuned linear is
// PackedLinear.
#pragma once

#include <ATen/core/Tensor.h>

#include "assay/tensor/kernels/types.h"

namespace assay {

// DeBERTa's position terms: a pair's score gains query · keys[t] + key · queries[t], where
// t = key position - query position + reach - 1. Either table may be undefined.
struct RelativeTables {
  at::Tensor keys;  // [2 reach - 1, width]; for the tuned attention, after tuned::pack_relative
  at::Tensor queries;
  std::int64_t reach = 0;  // the longest sequence
};

namespace plain {

at::Tensor activate(const at::Tensor& x, Activation activation);
at::Tensor linear(const at::Tensor& x, const at::Tensor& weight, const at::Tensor& bias,
                  Activation activation);
// Layer norm of x + residual. `residual` may be undefined.
at::Tensor add_norm(const at::Tensor& x, const at::Tensor& residual, const at::Tensor& gain,
                    const at::Tensor& bias, double epsilon);
at::Tensor attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                     const AttentionLayout& layout, const RelativeTables& relative);

}  // namespace plain

namespace tuned {

at::Tensor add_norm(const at::Tensor& x, const at::Tensor& residual, const at::Tensor& gain,
                    const at::Tensor& bias, double epsilon);
at::Tensor attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                     const AttentionLayout& layout, const RelativeTables& relative);
at::Tensor pack_relative(const at::Tensor& table, std::int64_t heads);

}  // namespace tuned
}  // namespace assay
