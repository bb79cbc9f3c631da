#include "assay/tensor/kernels/decoder_ops.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/silu.h>

#include <algorithm>

#include "assay/tensor/kernels/compute.h"
#include "assay/tensor/kernels/simd_decoder.h"

namespace assay {

namespace plain {

at::Tensor rms_norm(const at::Tensor& x, const RmsNorm& norm) {
  if (!norm.gain.defined()) return x;
  const auto exact = x.to(at::kFloat);
  const auto scale = exact.square().mean(-1, /*keepdim=*/true).add(norm.epsilon).rsqrt();
  return exact.mul(scale).type_as(x).mul(norm.gain);
}

at::Tensor rotate(const at::Tensor& x, const RmsNorm& norm, const at::Tensor& turns) {
  const auto halves = rms_norm(x.unflatten(1, {-1, turns.size(1)}), norm).chunk(2, -1);
  const auto turn = turns.unsqueeze(1).chunk(2, -1);
  const auto first = halves[0].mul(turn[0]).sub(halves[1].mul(turn[1]));
  const auto second = halves[1].mul(turn[0]).add(halves[0].mul(turn[1]));
  return at::cat({first, second}, -1).flatten(1).type_as(x);
}

at::Tensor swiglu(const at::Tensor& x) {
  const auto halves = x.chunk(2, -1);
  return at::silu(halves[0]).mul(halves[1]);
}

}  // namespace plain

namespace tuned {
namespace {

// [rows, width], each row made by `fill(row, its input, its output)`.
template <typename Fill>
at::Tensor by_rows(const at::Tensor& x, std::int64_t width, const Fill& fill) {
  constexpr std::int64_t rows_per_task = 16;
  TORCH_CHECK(x.stride(1) == 1, "the tuned kernels need contiguous rows");
  const std::int64_t rows = x.size(0);
  const std::int64_t stride = x.stride(0);
  auto result = at::empty({rows, width}, x.options());
  const auto* in = x.const_data_ptr<float>();
  auto* out = result.mutable_data_ptr<float>();
  parallel_tasks((rows + rows_per_task - 1) / rows_per_task, [&](std::int64_t task) {
    const std::int64_t end = std::min(rows, (task + 1) * rows_per_task);
    for (std::int64_t row = task * rows_per_task; row < end; ++row)
      fill(row, in + row * stride, out + row * width);
  });
  return result;
}

}  // namespace

at::Tensor rms_norm(const at::Tensor& x, const RmsNorm& norm) {
  const std::int64_t width = x.size(1);
  const auto* gain = norm.gain.const_data_ptr<float>();
  return by_rows(x, width, [&](std::int64_t, const float* in, float* out) {
    simd::rms_norm_row(in, gain, static_cast<float>(norm.epsilon), width, out);
  });
}

at::Tensor rotate(const at::Tensor& x, const RmsNorm& norm, const at::Tensor& turns) {
  const std::int64_t width = x.size(1);
  const std::int64_t size = turns.size(1);
  const float* gain = norm.gain.defined() ? norm.gain.const_data_ptr<float>() : nullptr;
  const auto* turn = turns.const_data_ptr<float>();
  return by_rows(x, width, [&](std::int64_t row, const float* in, float* out) {
    for (std::int64_t at = 0; at < width; at += size) {
      if (gain) simd::rms_norm_row(in + at, gain, static_cast<float>(norm.epsilon), size, out + at);
      simd::rotate_row(gain ? out + at : in + at, turn + row * size, size, out + at);
    }
  });
}

at::Tensor swiglu(const at::Tensor& x) {
  const std::int64_t width = x.size(1) / 2;
  return by_rows(x, width, [&](std::int64_t, const float* in, float* out) {
    simd::swiglu_row(in, in + width, width, out);
  });
}

}  // namespace tuned
}  // namespace assay
