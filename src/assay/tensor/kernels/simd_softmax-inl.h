// What the attention kernels share. This guard lets the file in once for each instruction set.
#if defined(ASSAY_SIMD_SOFTMAX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_SIMD_SOFTMAX_INL_H
#undef ASSAY_SIMD_SOFTMAX_INL_H
#else
#define ASSAY_SIMD_SOFTMAX_INL_H
#endif

#include <hwy/aligned_allocator.h>

#include <algorithm>
#include <limits>

#include "assay/tensor/kernels/simd_math-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {

// Memory that a thread keeps between calls.
class Buffer {
 public:
  float* hold(std::int64_t size) {
    if (std::ssize(values_) < size) values_.resize(size);
    return values_.data();
  }

 private:
  hwy::AlignedVector<float> values_;
};

// Turns the first `visible` scores, with their terms (which may be null), into softmax's
// numerators, and the rest up to `size` into zeros. Returns the denominator.
HWY_FLATTEN inline float exponentiate(float* scores, const float* query_terms,
                                      const float* key_terms, std::int64_t visible,
                                      std::int64_t size, float scale) {
  const Vector hidden = all(-std::numeric_limits<float>::max());
  Vector highest = hidden;
  for (std::int64_t j = 0; j < size; j += lanes) {
    Vector values = load(scores + j);
    if (query_terms) values = hn::Add(values, load(query_terms + j));
    if (key_terms) values = hn::Add(values, load(key_terms + j));
    if (j + lanes > visible) {
      values = hn::IfThenElse(hn::FirstN(floats, std::max<std::int64_t>(visible - j, 0)), values,
                              hidden);
    }
    store(values, scores + j);
    highest = hn::Max(highest, values);
  }
  highest = hn::MaxOfLanes(floats, highest);
  Vector sum = all(0);
  for (std::int64_t j = 0; j < size; j += lanes) {
    const Vector weights = exp_negative(hn::Mul(hn::Sub(load(scores + j), highest), all(scale)));
    store(weights, scores + j);
    sum = hn::Add(sum, weights);
  }
  return hn::ReduceSum(floats, sum);
}

HWY_FLATTEN inline void divide_row(const float* sums, float divisor, std::int64_t size,
                                   float* out) {
  for_each_vector(size, [=](std::int64_t c, std::int64_t count) HWY_ATTR {
    store(hn::Mul(load(sums + c), all(1 / divisor)), out + c, count);
  });
}

}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
