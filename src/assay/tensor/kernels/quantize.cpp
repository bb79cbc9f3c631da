#include "assay/tensor/kernels/quantize.h"

#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/zeros.h>

#include "assay/tensor/kernels/simd_decoder.h"

namespace assay {
namespace {

constexpr double tiny = 1e-12;

// The largest magnitude of each column, raised to `floor` times the median column's. A channel
// that is quiet in a small sample may not be in the next text.
at::Tensor column_sizes(const at::Tensor& x, double floor) {
  const auto sizes = x.abs().amax(0);
  return sizes.clamp_min(sizes.median().mul(floor)).clamp_min(tiny);
}

at::Tensor scale_of(const at::Tensor& weight) {
  // Without VNNI, two neighbouring products are added in 16 bits. Keeping the sum of their codes
  // within 128 makes that exact (255 · 128 < 32768), and costs less than giving up a whole bit.
  const auto pairs = at::constant_pad_nd(weight, {0, weight.size(1) % 2});
  const auto pair_sums = pairs.slice(1, 0, {}, 2).add(pairs.slice(1, 1, {}, 2));
  return weight.abs().amax(1).maximum(pair_sums.abs().amax(1)).div(127).clamp_min(tiny);
}

// As column_sizes(), by root mean square, with every row given the same say.
at::Tensor typical_sizes(const at::Tensor& x, double floor) {
  auto squares = x.square();
  return column_sizes(squares.div_(squares.mean(1, true).clamp_min(tiny)).mean(0, true).sqrt(),
                      floor);
}

}  // namespace

Int8Weights quantize_weights(const at::Tensor& weight, const at::Tensor& bias,
                             const at::Tensor& sample) {
  // The input's mean goes through the exact weights into the bias. Otherwise the rounding error of
  // the weights pushes every token the same way, which is most of int8's harm to DeBERTa.
  const auto mean = sample.mean(0);
  // SmoothQuant: loud input channels hand half of their range to the weights.
  const auto smoothing = column_sizes(sample.sub(mean), 1).div(column_sizes(weight, 0.1)).sqrt();
  auto smoothed = weight.mul(smoothing);

  const auto scale = scale_of(smoothed);
  return {.codes = smoothed.div_(scale.unsqueeze(1)).round_().to(at::kChar),
          .scale = scale,
          .bias = bias.add(weight.mul(mean).sum(1)),
          .input_gain = smoothing.reciprocal(),
          .input_shift = mean.neg().div(smoothing)};
}

Int8Weights quantize_rotated_weights(const at::Tensor& weight, const at::Tensor& bias,
                                     const at::Tensor& sample) {
  const std::int64_t width = weight.size(1);
  const auto smoothing = typical_sizes(sample, 1).div(typical_sizes(weight, 0.1)).sqrt();
  const auto gain = smoothing.div(simd::hadamard_size(width));
  auto rotated = weight.clone(at::MemoryFormat::Contiguous);
  for (std::int64_t row = 0; row < rotated.size(0); ++row) {
    float* values = rotated.mutable_data_ptr<float>() + row * width;
    simd::hadamard_row(values, gain.const_data_ptr<float>(), width, values);
  }
  const auto scale = scale_of(rotated);
  return {.codes = rotated.div_(scale.unsqueeze(1)).round_().to(at::kChar),
          .scale = scale,
          .bias = bias,
          .input_gain = smoothing.reciprocal(),
          .input_shift = at::zeros({width})};
}

}  // namespace assay
