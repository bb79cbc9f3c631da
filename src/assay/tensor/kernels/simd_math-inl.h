// Helpers of the Highway kernels. This guard lets the file in once for each instruction set.
#if defined(ASSAY_SIMD_MATH_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef ASSAY_SIMD_MATH_INL_H
#undef ASSAY_SIMD_MATH_INL_H
#else
#define ASSAY_SIMD_MATH_INL_H
#endif

#include <hwy/highway.h>

#include <cstdint>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
constexpr Floats floats;
constexpr std::int64_t lanes = hn::MaxLanes(floats);

HWY_INLINE Vector all(float value) { return hn::Set(floats, value); }

// Calls `step(index, count)` along a row. Only the last call has a count below `lanes`, so the
// tests in load() and store() are folded away in the loop.
template <typename Step>
HWY_INLINE void for_each_vector(std::int64_t size, const Step& step) {
  std::int64_t index = 0;
  for (; index + lanes <= size; index += lanes) step(index, lanes);
  if (index < size) step(index, size - index);
}

HWY_INLINE Vector load(const float* from, std::int64_t count = lanes) {
  return count == lanes ? hn::LoadU(floats, from) : hn::LoadN(floats, from, count);
}

template <typename Lanes, typename Element>
HWY_INLINE void store(Lanes values, Element* to, std::int64_t count = lanes) {
  const hn::Rebind<Element, Floats> tag;
  if (count == lanes) {
    hn::StoreU(values, tag, to);
  } else {
    hn::StoreN(values, tag, to, count);
  }
}

// The polynomial with these coefficients, lowest power first.
template <typename... Higher>
HWY_INLINE Vector polynomial(Vector x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return hn::MulAdd(polynomial(x, higher...), x, all(constant));
  }
}

// e^x for x <= 0, to a relative 1e-5 at worst. Below e^-50 it gives 0, which keeps slow
// subnormal numbers out of the products that follow.
HWY_INLINE Vector exp_negative(Vector x) {
  const hn::RebindToSigned<Floats> integers;
  const auto power = hn::NearestInt(hn::Mul(x, all(std::numbers::log2e_v<float>)));
  const Vector rest =
      hn::NegMulAdd(hn::ConvertTo(floats, power), all(std::numbers::ln2_v<float>), x);
  const Vector near_one =
      polynomial(rest, 1.F, 1.F, 1.F / 2, 1.F / 6, 1.F / 24, 1.F / 120, 1.F / 720);
  const auto bits = hn::Add(hn::BitCast(integers, near_one), hn::ShiftLeft<23>(power));
  return hn::IfThenElseZero(hn::Gt(x, all(-50)), hn::BitCast(floats, bits));
}

}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
