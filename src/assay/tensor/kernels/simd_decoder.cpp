#include "assay/tensor/kernels/simd_decoder.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd_decoder.cpp"
#include <hwy/foreach_target.h>

#include "assay/tensor/kernels/simd_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

using std::int64_t;

HWY_FLATTEN void rms_norm_row(const float* x, const float* gain, float epsilon, int64_t size,
                              float* out) {
  Vector squares = all(0);
  for_each_vector(size, [&](int64_t i, int64_t count) HWY_ATTR {
    const Vector values = load(x + i, count);
    squares = hn::MulAdd(values, values, squares);
  });
  const float mean_square = hn::ReduceSum(floats, squares) / static_cast<float>(size);
  const Vector scale = all(1 / std::sqrt(mean_square + epsilon));
  for_each_vector(size, [=](int64_t i, int64_t count) HWY_ATTR {
    store(hn::Mul(hn::Mul(load(x + i, count), scale), load(gain + i, count)), out + i, count);
  });
}

HWY_FLATTEN void rotate_row(const float* x, const float* turn, int64_t size, float* out) {
  const int64_t half = size / 2;
  for_each_vector(half, [=](int64_t i, int64_t count) HWY_ATTR {
    const Vector first = load(x + i, count);
    const Vector second = load(x + half + i, count);
    const Vector cosine = load(turn + i, count);
    const Vector sine = load(turn + half + i, count);
    store(hn::NegMulAdd(second, sine, hn::Mul(first, cosine)), out + i, count);
    store(hn::MulAdd(first, sine, hn::Mul(second, cosine)), out + half + i, count);
  });
}

HWY_FLATTEN void swiglu_row(const float* gate, const float* up, int64_t size, float* out) {
  for_each_vector(size, [=](int64_t i, int64_t count) HWY_ATTR {
    const Vector x = load(gate + i, count);
    const Vector small = exp_negative(hn::Neg(hn::Abs(x)));
    const Vector above = hn::IfThenElse(hn::Lt(x, all(0)), hn::Mul(x, small), x);
    store(hn::Div(hn::Mul(above, load(up + i, count)), hn::Add(all(1), small)), out + i, count);
  });
}

// The butterflies between lanes that are `distance` apart or more.
template <int distance>
HWY_INLINE Vector mix_lanes(Vector x) {
  if constexpr (distance >= lanes) {
    return x;
  } else {
    const hn::RebindToSigned<Floats> integers;
    const auto places = hn::Iota(integers, 0);
    const auto apart = hn::Set(integers, distance);
    const Vector other =
        hn::TableLookupLanes(x, hn::IndicesFromVec(floats, hn::Xor(places, apart)));
    const Vector sign =
        hn::IfThenElse(hn::RebindMask(floats, hn::TestBit(places, apart)), all(-1), all(1));
    return mix_lanes<2 * distance>(hn::MulAdd(x, sign, other));
  }
}

HWY_FLATTEN void hadamard_row(const float* x, const float* gain, int64_t size, float* out) {
  const int64_t run = hadamard_size(size);
  for_each_vector(size, [=](int64_t i, int64_t count) HWY_ATTR {
    const Vector values = hn::Mul(load(x + i, count), load(gain + i, count));
    store(run == 1 ? values : mix_lanes<1>(values), out + i, count);
  });
  for (int64_t distance = lanes; distance < run; distance *= 2) {
    for (int64_t begin = 0; begin < size; begin += 2 * distance) {
      for (int64_t i = begin; i < begin + distance; i += lanes) {
        const Vector first = load(out + i);
        const Vector second = load(out + i + distance);
        store(hn::Add(first, second), out + i);
        store(hn::Sub(first, second), out + i + distance);
      }
    }
  }
}

HWY_FLATTEN int64_t highest_at(const float* x, int64_t size) {
  const Vector first = all(x[0]);
  Vector highest = first;
  auto is_finite = hn::IsFinite(first);
  for_each_vector(size, [&](int64_t i, int64_t count) HWY_ATTR {
    const Vector values = count == lanes ? load(x + i) : hn::LoadNOr(first, floats, x + i, count);
    highest = hn::Max(highest, values);
    is_finite = hn::And(is_finite, hn::IsFinite(values));
  });
  if (!hn::AllTrue(floats, is_finite)) return -1;
  const float value = hn::ReduceMax(floats, highest);
  int64_t i = 0;
  while (i + lanes <= size && hn::AllFalse(floats, hn::Eq(load(x + i), all(value)))) i += lanes;
  return std::find(x + i, x + size, value) - x;
}

HWY_FLATTEN void softmax_weights(const float* x, int64_t size, float highest, float scale,
                                 float* weights, float* sums) {
  for (int64_t begin = 0; begin < size; begin += weights_per_sum) {
    Vector sum = all(0);
    for_each_vector(
        std::min(weights_per_sum, size - begin), [&](int64_t i, int64_t count) HWY_ATTR {
          Vector values =
              exp_negative(hn::Mul(hn::Sub(load(x + begin + i, count), all(highest)), all(scale)));
          if (count < lanes) values = hn::IfThenElseZero(hn::FirstN(floats, count), values);
          store(values, weights + begin + i, count);
          sum = hn::Add(sum, values);
        });
    sums[begin / weights_per_sum] = hn::ReduceSum(floats, sum);
  }
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(rms_norm_row);
HWY_EXPORT(rotate_row);
HWY_EXPORT(swiglu_row);
HWY_EXPORT(hadamard_row);
HWY_EXPORT(highest_at);
HWY_EXPORT(softmax_weights);

void rms_norm_row(const float* x, const float* gain, float epsilon, std::int64_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(rms_norm_row)(x, gain, epsilon, size, out);
}

void rotate_row(const float* x, const float* turn, std::int64_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(rotate_row)(x, turn, size, out);
}

void swiglu_row(const float* gate, const float* up, std::int64_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(swiglu_row)(gate, up, size, out);
}

void hadamard_row(const float* x, const float* gain, std::int64_t size, float* out) {
  HWY_DYNAMIC_DISPATCH(hadamard_row)(x, gain, size, out);
}

std::int64_t highest_at(const float* x, std::int64_t size) {
  return HWY_DYNAMIC_DISPATCH(highest_at)(x, size);
}

void softmax_weights(const float* x, std::int64_t size, float highest, float scale, float* weights,
                     float* sums) {
  HWY_DYNAMIC_DISPATCH(softmax_weights)(x, size, highest, scale, weights, sums);
}

}  // namespace assay::simd
#endif
