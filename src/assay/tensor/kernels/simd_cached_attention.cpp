#include "assay/tensor/kernels/simd_cached_attention.h"

#include <hwy/cache_control.h>

#include <algorithm>
#include <array>

#include "assay/tensor/kernels/types.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "simd_cached_attention.cpp"
#include <hwy/foreach_target.h>

#include "assay/tensor/kernels/simd_softmax-inl.h"

HWY_BEFORE_NAMESPACE();
namespace assay::simd::HWY_NAMESPACE {
namespace {

using hwy::float16_t;
using std::int64_t;

constexpr int64_t most_rows = 6;

HWY_INLINE Vector read(const float* from) { return load(from); }
HWY_INLINE Vector read(const float16_t* from) {
  return hn::PromoteTo(floats, hn::LoadU(hn::Rebind<float16_t, Floats>(), from));
}

HWY_INLINE void write(Vector values, float* to, int64_t count) { store(values, to, count); }
HWY_INLINE void write(Vector values, float16_t* to, int64_t count) {
  constexpr float largest = 65504;
  const auto halves =
      hn::DemoteTo(hn::Rebind<float16_t, Floats>(), hn::Clamp(values, all(-largest), all(largest)));
  store(hn::BitCast(hn::Rebind<std::uint16_t, Floats>(), halves),
        reinterpret_cast<std::uint16_t*>(to), count);
}

template <typename Element>
HWY_INLINE Element* block_at(const CachedHead& head, int64_t position) {
  return static_cast<Element*>(head.cache) + head.blocks[position / kv_block] * head.block_stride;
}

template <typename Element>
HWY_FLATTEN void store_as(const CachedHead& head, int64_t position, const float* key,
                          const float* value) {
  Element* values = block_at<Element>(head, position) + position % kv_block * head.size;
  Element* keys = block_at<Element>(head, position) + kv_block * head.size + position % kv_block;
  for_each_vector(head.size, [&](int64_t i, int64_t count) HWY_ATTR {
    write(load(value + i, count), values + i, count);
    std::array<Element, lanes> converted;
    write(load(key + i, count), converted.data(), lanes);
    for (int64_t k = 0; k < count; ++k) keys[(i + k) * kv_block] = converted[k];
  });
}

void store_token(const CachedHead& head, int64_t position, const float* key, const float* value) {
  (head.is_f16 ? store_as<float16_t> : store_as<float>)(head, position, key, value);
}

template <int64_t rows>
struct Sums {
  // So many vectors for each row fill the registers.
  static constexpr int64_t wide = lanes == 16 || rows <= 3 ? 4 : 2;

  std::array<Vector, rows * wide> vectors;

  HWY_INLINE void clear() {
#pragma GCC unroll 24
    for (Vector& sum : vectors) sum = all(0);
  }

  // Adds left[r][first + k] · right[v][k · stride] for each k below `depth`. Meanwhile it asks for
  // the memory at `ahead`, since the processor cannot guess where the next block is.
  template <typename Element>
  HWY_INLINE void add(const std::array<const float*, rows>& left, int64_t first,
                      const std::array<const Element*, wide>& right,
                      const std::array<const Element*, wide>& ahead, int64_t stride,
                      int64_t depth) {
    for (int64_t k = 0; k < depth; ++k) {
#pragma GCC unroll 4
      for (int64_t v = 0; v < wide; ++v) {
        const Vector column = read(right[v] + k * stride);
        if (rows < most_rows && v * lanes % kv_block == 0) hwy::Prefetch(ahead[v] + k * stride);
#pragma GCC unroll 6
        for (int64_t r = 0; r < rows; ++r)
          vectors[r * wide + v] =
              hn::MulAdd(all(left[r][first + k]), column, vectors[r * wide + v]);
      }
    }
  }

  HWY_INLINE void save(float* out, int64_t stride) const {
#pragma GCC unroll 24
    for (int64_t i = 0; i < rows * wide; ++i)
      store(vectors[i], out + i / wide * stride + i % wide * lanes);
  }
};

// Row i is query head i % group of token i / group. Lanes past a block's tokens or a head's size
// read other parts of the block, and are not used.
template <typename Element, int64_t rows>
HWY_FLATTEN void attend_rows(const CachedHead& head, const QueryGroups& queries, int64_t first) {
  constexpr int64_t wide = Sums<rows>::wide;
  constexpr int64_t step = wide * lanes;
  const auto place_of = [&](int64_t row) {
    return row / queries.group * queries.stride + row % queries.group * head.size;
  };
  const auto visible_to = [&](int64_t row) {
    return queries.first_position + row / queries.group + 1;
  };
  const int64_t seen = visible_to(first + rows - 1);
  const auto block_of = [&](int64_t position) HWY_ATTR -> const Element* {
    return block_at<Element>(head, std::min(position, seen - 1));
  };
  thread_local std::array<Buffer, 2> buffers;
  const int64_t stride = round_up(std::max(seen, head.size), 2 * step) + lanes;
  float* scores = buffers[0].hold(rows * stride);
  float* mixed = buffers[1].hold(rows * stride);
  std::array<const float*, rows> left{};
  std::array<const Element*, wide> right{};
  std::array<const Element*, wide> ahead{};
  Sums<rows> sums;

  for (int64_t r = 0; r < rows; ++r) left[r] = queries.query + place_of(first + r);
  for (int64_t j = 0; j < seen; j += step) {
    for (int64_t v = 0, at = j; v < wide; ++v, at += lanes) {
      right[v] = block_of(at) + kv_block * head.size + at % kv_block;
      ahead[v] = j + step < seen ? block_of(at + step) + kv_block * head.size : block_of(at - j);
    }
    sums.clear();
    sums.add(left, 0, right, ahead, kv_block, head.size);
    sums.save(scores + j, stride);
  }

  std::array<float, rows> totals{};
  for (int64_t r = 0; r < rows; ++r) {
    left[r] = scores + r * stride;
    totals[r] = exponentiate(scores + r * stride, nullptr, nullptr, visible_to(first + r), seen,
                             queries.scale);
  }

  for (int64_t column = 0; column < head.size; column += step) {
    sums.clear();
    for (int64_t j = 0; j < seen; j += kv_block) {
      for (int64_t v = 0; v < wide; ++v) {
        right[v] = block_of(j) + column + v * lanes;
        ahead[v] = block_of(j + 4 * kv_block) + column + v * lanes;
      }
      sums.add(left, j, right, ahead, head.size, std::min(kv_block, seen - j));
    }
    sums.save(mixed + column, stride);
  }
  for (int64_t r = 0; r < rows; ++r)
    divide_row(mixed + r * stride, totals[r], head.size, queries.out + place_of(first + r));
}

template <typename Element>
void attend_as(const CachedHead& head, const QueryGroups& queries) {
  constexpr std::array by_rows = {attend_rows<Element, 1>, attend_rows<Element, 2>,
                                  attend_rows<Element, 3>, attend_rows<Element, 4>,
                                  attend_rows<Element, 5>, attend_rows<Element, most_rows>};
  const int64_t rows = queries.tokens * queries.group;
  for (int64_t first = 0; first < rows; first += most_rows)
    by_rows.at(std::min(most_rows, rows - first) - 1)(head, queries, first);
}

void attend_cached(const CachedHead& head, const QueryGroups& queries) {
  (head.is_f16 ? attend_as<float16_t> : attend_as<float>)(head, queries);
}

}  // namespace
}  // namespace assay::simd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace assay::simd {

HWY_EXPORT(store_token);
HWY_EXPORT(attend_cached);

void store_token(const CachedHead& head, std::int64_t position, const float* key,
                 const float* value) {
  HWY_DYNAMIC_DISPATCH(store_token)(head, position, key, value);
}

void attend_cached(const CachedHead& head, const QueryGroups& queries) {
  HWY_DYNAMIC_DISPATCH(attend_cached)(head, queries);
}

}  // namespace assay::simd
#endif
