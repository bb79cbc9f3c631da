#pragma once

#include <ATen/core/Tensor.h>

namespace assay {

// A linear layer in int8. It reads x · input_gain + input_shift.
struct Int8Weights {
  at::Tensor codes;        // [out, in], int8
  at::Tensor scale;        // [out]: a weight is its code times this
  at::Tensor bias;         // [out]
  at::Tensor input_gain;   // [in]
  at::Tensor input_shift;  // [in]
};

// `sample` holds typical input rows, [rows, in].
Int8Weights quantize_weights(const at::Tensor& weight, const at::Tensor& bias,
                             const at::Tensor& sample);
// For a layer that also puts its input through simd::hadamard_row(). That spreads a huge value over
// its row, which would otherwise round the rest to nothing.
Int8Weights quantize_rotated_weights(const at::Tensor& weight, const at::Tensor& bias,
                                     const at::Tensor& sample);

}  // namespace assay
