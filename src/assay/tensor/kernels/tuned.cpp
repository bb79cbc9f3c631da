#include <ATen/ops/constant_pad_nd.h>
#include <ATen/ops/empty.h>

#include <algorithm>

#include "assay/tensor/kernels/by_rows.h"
#include "assay/tensor/kernels/ops.h"
#include "assay/tensor/kernels/simd_attention.h"
#include "assay/tensor/kernels/simd_rows.h"

namespace assay::tuned {
namespace {

// The start of x[index], or null if `x` is undefined.
const float* slice_of(const at::Tensor& x, std::int64_t index) {
  if (!x.defined()) return nullptr;
  TORCH_CHECK(x.is_contiguous(), "the tuned kernels need contiguous rows");
  return x.const_data_ptr<float>() + index * x.stride(0);
}

}  // namespace

at::Tensor add_norm(const at::Tensor& x, const at::Tensor& residual, const at::Tensor& gain,
                    const at::Tensor& bias, double epsilon) {
  const std::int64_t width = x.size(1);
  const simd::Norm norm{slice_of(gain, 0), slice_of(bias, 0), static_cast<float>(epsilon)};
  return by_rows(x, width, [&](std::int64_t row, const float* in, float* out) {
    simd::add_norm_row(in, slice_of(residual, row), width, norm, out);
  });
}

at::Tensor attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                     const AttentionLayout& layout, const RelativeTables& relative) {
  const std::int64_t width = query.size(1);
  const std::int64_t head_size = width / layout.heads;
  auto result = at::empty(query.sizes(), query.options());
  auto* out = result.mutable_data_ptr<float>();
  // Head by head, so that a head's position tables stay in the cache across sequences.
  const auto sequences = std::ssize(layout.queries);
  parallel_tasks(sequences * layout.heads, [&](std::int64_t task) {
    const std::int64_t head = task / sequences;
    const std::int64_t column = head * head_size;
    const Segment rows = layout.queries[task % sequences];
    const Segment columns = layout.keys[task % sequences];
    TORCH_CHECK(relative.reach == 0 || columns.count <= relative.reach, "sequence out of reach");
    simd::attend({.query = slice_of(query, rows.offset) + column,
                  .key = slice_of(key, columns.offset) + column,
                  .value = slice_of(value, columns.offset) + column,
                  .out = out + rows.offset * width + column,
                  .stride = width,
                  .size = head_size,
                  .queries = rows.count,
                  .keys = columns.count,
                  .first_position = rows.position,
                  .scale = layout.scale,
                  .causal = layout.causal,
                  .relative_keys = slice_of(relative.keys, head),
                  .relative_queries = slice_of(relative.queries, head),
                  .relative_biases = slice_of(relative.biases, head),
                  .reach = relative.reach});
  });
  return result;
}

at::Tensor pack_relative(const at::Tensor& table, std::int64_t heads) {
  const std::int64_t rows = round_up(table.size(0), simd::column_step);
  return at::constant_pad_nd(table, {0, 0, 0, rows - table.size(0)})
      .view({rows / simd::panel_width, simd::panel_width, heads, -1})
      .permute({2, 0, 3, 1})
      .contiguous();
}

}  // namespace assay::tuned
