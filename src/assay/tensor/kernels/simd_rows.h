// Fused kernels over one row. The instruction set is chosen at run time.
#pragma once

#include <cstdint>

#include "assay/tensor/kernels/types.h"

namespace assay::simd {

// A quantised row stands for step · code + low.
struct RowRange {
  float step = 1;
  float low = 0;
};

// Writes the codes, 0 to 255, of x · gain + shift, or of x if `gain` is null.
RowRange quantize_row(const float* x, const float* gain, const float* shift, std::int64_t size,
                      std::uint8_t* codes);

void bf16_row(const float* x, std::int64_t size, std::uint16_t* out);

// What turns the sums of a product into a layer's output, for each column.
struct ColumnTerms {
  const float* scale;
  const float* weight_sum;
  const float* bias;
};

// out = activation(sums · step · scale + low · weight_sum + bias + residual), which may be null.
void finish_row(const float* sums, std::int64_t size, RowRange range, const ColumnTerms& columns,
                const float* residual, Activation activation, float* out);

struct Norm {
  const float* gain;
  const float* bias;
  float epsilon;
};

// `residual` may be null.
void add_norm_row(const float* x, const float* residual, std::int64_t size, const Norm& norm,
                  float* out);

}  // namespace assay::simd
