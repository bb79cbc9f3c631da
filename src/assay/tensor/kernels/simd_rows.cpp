#include "assay/tensor/kernels/simd_rows.h"

#include <algorithm>
#include <cmath>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd_rows.cpp"
#include <hwy/foreach_target.h>

#include "assay/tensor/kernels/simd_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

HWY_INLINE Vector tanh(Vector x) {
  const Vector small = exp_negative(hn::Mul(hn::Abs(x), all(-2)));
  return hn::CopySign(hn::Div(hn::Sub(all(1), small), hn::Add(all(1), small)), x);
}

// max(x, 0) - |x| · erfc(|x| / √2) / 2, with erfc from Abramowitz and Stegun 7.1.26 (error 1.5e-7).
HWY_INLINE Vector gelu(Vector x) {
  const Vector size = hn::Abs(x);
  const Vector t =
      hn::Div(all(1), hn::MulAdd(size, all(0.3275911F / std::numbers::sqrt2_v<float>), all(1)));
  const Vector series = polynomial(t, 0.254829592F / 2, -0.284496736F / 2, 1.421413741F / 2,
                                   -1.453152027F / 2, 1.061405429F / 2);
  const Vector bell = exp_negative(hn::Mul(hn::Mul(x, x), all(-0.5F)));
  return hn::NegMulAdd(hn::Mul(hn::Mul(size, t), series), bell, hn::ZeroIfNegative(x));
}

HWY_INLINE Vector gelu_tanh(Vector x) {
  constexpr float slope = std::numbers::sqrt2_v<float> * std::numbers::inv_sqrtpi_v<float>;
  const Vector inner = hn::Mul(x, polynomial(hn::Mul(x, x), slope, slope * 0.044715F));
  return hn::Mul(x, hn::MulAdd(tanh(inner), all(0.5F), all(0.5F)));
}

HWY_INLINE Vector relu(Vector x) { return hn::ZeroIfNegative(x); }

template <Vector (*function)(Vector)>
HWY_FLATTEN void apply(float* row, std::int64_t size) {
  for_each_vector(size, [=](std::int64_t i, std::int64_t count)
                            HWY_ATTR { store(function(load(row + i, count)), row + i, count); });
}

HWY_FLATTEN RowRange quantize_row(const float* x, const float* gain, const float* shift,
                                  std::int64_t size, std::uint8_t* codes) {
  const auto smoothed = [=](std::int64_t i, std::int64_t count) HWY_ATTR {
    if (!gain) return load(x + i, count);
    return hn::MulAdd(load(x + i, count), load(gain + i, count), load(shift + i, count));
  };
  // The range always holds 0, which is also what the lanes past the end read as.
  Vector lowest = all(0);
  Vector highest = all(0);
  for_each_vector(size, [&](std::int64_t i, std::int64_t count) HWY_ATTR {
    const Vector values = smoothed(i, count);
    lowest = hn::Min(lowest, values);
    highest = hn::Max(highest, values);
  });
  const float low = hn::ReduceMin(floats, lowest);
  const float step =
      std::max((hn::ReduceMax(floats, highest) - low) / 255, std::numeric_limits<float>::min());
  const Vector per_step = all(1 / step);
  for_each_vector(size, [&](std::int64_t i, std::int64_t count) HWY_ATTR {
    const auto rounded = hn::NearestInt(hn::Mul(hn::Sub(smoothed(i, count), all(low)), per_step));
    store(hn::DemoteTo(hn::Rebind<std::uint8_t, Floats>(), rounded), codes + i, count);
  });
  return {step, low};
}

HWY_FLATTEN void bf16_row(const float* x, std::int64_t size, std::uint16_t* out) {
  for_each_vector(size, [=](std::int64_t i, std::int64_t count) HWY_ATTR {
    const auto rounded = hn::DemoteTo(hn::Rebind<hwy::bfloat16_t, Floats>(), load(x + i, count));
    store(hn::BitCast(hn::Rebind<std::uint16_t, Floats>(), rounded), out + i, count);
  });
}

HWY_FLATTEN void finish_row(const float* sums, std::int64_t size, RowRange range,
                            ColumnTerms columns, const float* residual, Activation activation,
                            float* out) {
  for_each_vector(size, [=](std::int64_t i, std::int64_t count) HWY_ATTR {
    const Vector scale = hn::Mul(load(columns.scale + i, count), all(range.step));
    const Vector offset = hn::MulAdd(load(columns.weight_sum + i, count), all(range.low),
                                     load(columns.bias + i, count));
    const Vector values = hn::MulAdd(load(sums + i, count), scale, offset);
    store(residual ? hn::Add(values, load(residual + i, count)) : values, out + i, count);
  });
  if (activation == Activation::gelu) apply<gelu>(out, size);
  if (activation == Activation::gelu_tanh) apply<gelu_tanh>(out, size);
  if (activation == Activation::relu) apply<relu>(out, size);
  if (activation == Activation::tanh) apply<tanh>(out, size);
}

HWY_FLATTEN void add_norm_row(const float* x, const float* residual, std::int64_t size, Norm norm,
                              float* out) {
  Vector sum = all(0);
  for_each_vector(size, [&](std::int64_t i, std::int64_t count) HWY_ATTR {
    const Vector values =
        hn::Add(load(x + i, count), residual ? load(residual + i, count) : all(0));
    store(values, out + i, count);
    sum = hn::Add(sum, values);
  });
  const Vector mean = all(hn::ReduceSum(floats, sum) / static_cast<float>(size));
  Vector squares = all(0);
  for_each_vector(size, [&](std::int64_t i, std::int64_t count) HWY_ATTR {
    Vector centred = hn::Sub(load(out + i, count), mean);
    if (count < lanes) centred = hn::IfThenElseZero(hn::FirstN(floats, count), centred);
    squares = hn::MulAdd(centred, centred, squares);
  });
  const float variance = hn::ReduceSum(floats, squares) / static_cast<float>(size);
  const Vector per_deviation = all(1 / std::sqrt(variance + norm.epsilon));
  for_each_vector(size, [=](std::int64_t i, std::int64_t count) HWY_ATTR {
    const Vector unit = hn::Mul(hn::Sub(load(out + i, count), mean), per_deviation);
    store(hn::MulAdd(unit, load(norm.gain + i, count), load(norm.bias + i, count)), out + i, count);
  });
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(quantize_row);
HWY_EXPORT(bf16_row);
HWY_EXPORT(finish_row);
HWY_EXPORT(add_norm_row);

RowRange quantize_row(const float* x, const float* gain, const float* shift, std::int64_t size,
                      std::uint8_t* codes) {
  return HWY_DYNAMIC_DISPATCH(quantize_row)(x, gain, shift, size, codes);
}

void bf16_row(const float* x, std::int64_t size, std::uint16_t* out) {
  HWY_DYNAMIC_DISPATCH(bf16_row)(x, size, out);
}

void finish_row(const float* sums, std::int64_t size, RowRange range, const ColumnTerms& columns,
                const float* residual, Activation activation, float* out) {
  HWY_DYNAMIC_DISPATCH(finish_row)(sums, size, range, columns, residual, activation, out);
}

void add_norm_row(const float* x, const float* residual, std::int64_t size, const Norm& norm,
                  float* out) {
  HWY_DYNAMIC_DISPATCH(add_norm_row)(x, residual, size, norm, out);
}

}  // namespace assay::simd
#endif
