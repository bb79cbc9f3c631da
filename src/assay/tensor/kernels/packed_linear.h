#pragma once

#include <ATen/core/Tensor.h>

#include <vector>

#include "assay/tensor/kernels/tile_product.h"
#include "assay/tensor/kernels/types.h"

namespace assay {

// The tuned linear layer: inputs converted row by row, oneDNN's product tile by tile, and the
// scales, bias and activation applied while a tile is still in the cache.
class PackedLinear {
 public:
  // The tensors that the constructor takes. They may be stored, under packing_signature().
  // `weight` is [out, in]. `sample` holds typical input rows, which int8 needs.
  static std::vector<at::Tensor> pack(Precision precision, Workload workload,
                                      const at::Tensor& weight, const at::Tensor& bias,
                                      const at::Tensor& sample);

  PackedLinear(Precision precision, Workload workload, std::int64_t in, std::int64_t out,
               const std::vector<at::Tensor>& packed);

  // x: [rows, in], f32. `residual`, if it is defined, is added before the activation.
  at::Tensor forward(const at::Tensor& x, Activation activation,
                     const at::Tensor& residual = {}) const;

 private:
  Precision precision_;
  Workload workload_;
  std::int64_t in_;
  std::int64_t out_;
  std::int64_t tile_columns_;
  const TileProduct* product_;
  at::Tensor tiles_;         // [column tiles, packed bytes]
  at::Tensor column_terms_;  // [3, out]: scale, weight sum, bias
  at::Tensor input_terms_;   // [2, in]: gain, shift
};

}  // namespace assay
