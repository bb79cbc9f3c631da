// A few tokens' queries at a time, of all the heads that share a key-value head, against the keys
// that they can see. The backward pass computes their scores again.
#include <ATen/Parallel.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "assay/tensor/kernels/causal_attention.h"
#include "assay/tensor/kernels/compute.h"
#include "assay/tensor/kernels/gradients.h"
#include "assay/tensor/kernels/onednn.h"
#include "assay/tensor/kernels/simd_backward.h"
#include "assay/tensor/kernels/simd_decoder.h"

namespace assay::tuned {
namespace {

using std::int64_t;

constexpr int64_t block_tokens = 48;

// Rows of keys, which are the columns of scores from `position` on.
using Keys = std::vector<Segment>;

struct Block {
  Segment queries;
  Keys keys;

  int64_t columns() const { return queries.position + queries.count; }
};

std::vector<Block> blocks_of(const CacheLayout& layout) {
  std::vector<Block> blocks;
  for (const CachedSegment& sequence : layout.sequences) {
    const Segment& rows = sequence.rows;
    for (int64_t done = 0; done < rows.count; done += block_tokens) {
      const int64_t count = std::min(block_tokens, rows.count - done);
      Keys keys = {{rows.offset, done + count, rows.position}};
      for (const std::size_t prefix : layout.prefixes_of(sequence))
        keys.push_back(layout.sequences[prefix].rows);
      blocks.push_back({{rows.offset + done, count, rows.position + done}, std::move(keys)});
    }
  }
  return blocks;
}

struct Inputs {
  at::Tensor query;
  at::Tensor key;
  at::Tensor value;
  int64_t head_size;

  int64_t heads() const { return key.size(1) / head_size; }
};

// One block of one key-value head. Its matrices have a row for each token and query head.
class Tile {
 public:
  Tile(const Inputs& inputs, const Block& block, int64_t head)
      : inputs_(&inputs),
        block_(&block),
        size_(inputs.head_size),
        head_(head),
        group_(inputs.query.size(1) / inputs.key.size(1)),
        rows_(block.queries.count * group_),
        scale_(1 / std::sqrt(static_cast<float>(size_))),
        queries_(gathered(inputs.query)),
        weights_(against(queries_, inputs.key)),
        totals_(rows_) {
    const int64_t columns = block.columns();
    std::vector<float> sums(columns / simd::weights_per_sum + 1);
    for (int64_t row = 0; row < rows_; ++row) {
      float* scores = &weights_[row * columns];
      const int64_t visible = block.queries.position + row / group_ + 1;
      const int64_t best = simd::highest_at(scores, visible);
      std::ranges::fill(sums, 0);
      simd::softmax_weights(scores, visible, scores[std::max<int64_t>(best, 0)], scale_, scores,
                            sums.data());
      std::fill(scores + visible, scores + columns, 0);
      totals_[row] = best < 0 ? NAN : std::accumulate(sums.begin(), sums.end(), 0.F);
    }
  }

  void forward(const at::Tensor& output) const {
    Matrix mixed = mix(weights_.get(), inputs_->value);
    divide_by_totals(mixed);
    scatter(mixed, output);
  }

  // It sets the queries' gradient, and adds to the other two.
  void backward(const at::Tensor& output, const at::Tensor& gradient,
                const std::array<at::Tensor, 3>& results) const {
    Matrix slopes = gathered(gradient);
    divide_by_totals(slopes);
    const Matrix outputs = gathered(output);
    const Scores score_slopes = against(slopes, inputs_->value);
    const int64_t columns = block_->columns();
    for (int64_t row = 0; row < rows_; ++row) {
      const float* own = &slopes[row * size_];
      const float mean = std::transform_reduce(own, own + size_, &outputs[row * size_], 0.F);
      simd::softmax_backward(&weights_[row * columns], mean, scale_, columns,
                             &score_slopes[row * columns]);
    }
    scatter(mix(score_slopes.get(), inputs_->key), results[0]);
    spread(score_slopes.get(), queries_, results[1]);
    spread(weights_.get(), slopes, results[2]);
  }

 private:
  using Matrix = std::vector<float>;  // [rows, head size]
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): a vector would first fill them with zeros
  using Scores = std::unique_ptr<float[]>;

  int64_t place_of_query(const at::Tensor& x, int64_t token) const {
    return (block_->queries.offset + token) * x.stride(0) + head_ * group_ * size_;
  }
  int64_t place_of_keys(const at::Tensor& x, const Segment& keys) const {
    return keys.offset * x.stride(0) + head_ * size_;
  }

  Matrix gathered(const at::Tensor& x) const {
    Matrix matrix(rows_ * size_);
    for (int64_t token = 0; token < block_->queries.count; ++token) {
      std::copy_n(x.const_data_ptr<float>() + place_of_query(x, token), group_ * size_,
                  &matrix[token * group_ * size_]);
    }
    return matrix;
  }

  void scatter(const Matrix& matrix, const at::Tensor& x) const {
    for (int64_t token = 0; token < block_->queries.count; ++token) {
      std::copy_n(&matrix[token * group_ * size_], group_ * size_,
                  x.mutable_data_ptr<float>() + place_of_query(x, token));
    }
  }

  void divide_by_totals(Matrix& matrix) const {
    for (int64_t row = 0; row < rows_; ++row) {
      const float share = 1 / totals_[row];
      for (float& value : std::span(matrix).subspan(row * size_, size_)) value *= share;
    }
  }

  // matrix · xᵀ
  Scores against(const Matrix& matrix, const at::Tensor& x) const {
    Scores scores(new float[rows_ * block_->columns()]);
    for (const Segment& keys : block_->keys) {
      onednn::multiply({rows_, size_, keys.count}, {matrix.data(), size_},
                       {x.const_data_ptr<float>() + place_of_keys(x, keys), x.stride(0), 'T'},
                       /*adds=*/false, &scores[keys.position], block_->columns());
    }
    return scores;
  }

  // scores · x
  Matrix mix(const float* scores, const at::Tensor& x) const {
    Matrix matrix(rows_ * size_);
    for (const Segment& keys : block_->keys) {
      onednn::multiply({rows_, keys.count, size_}, {scores + keys.position, block_->columns()},
                       {x.const_data_ptr<float>() + place_of_keys(x, keys), x.stride(0)},
                       /*adds=*/true, matrix.data(), size_);
    }
    return matrix;
  }

  // x += scoresᵀ · matrix
  void spread(const float* scores, const Matrix& matrix, const at::Tensor& x) const {
    for (const Segment& keys : block_->keys) {
      onednn::multiply({keys.count, rows_, size_}, {scores + keys.position, block_->columns(), 'T'},
                       {matrix.data(), size_}, /*adds=*/true,
                       x.mutable_data_ptr<float>() + place_of_keys(x, keys), x.stride(0));
    }
  }

  const Inputs* inputs_;
  const Block* block_;
  int64_t size_;
  int64_t head_;
  int64_t group_;
  int64_t rows_;
  float scale_;
  Matrix queries_;
  Scores weights_;  // softmax's numerators
  std::vector<float> totals_;
};

std::vector<at::Tensor> backward(const Inputs& inputs, const std::vector<Block>& blocks,
                                 const at::Tensor& output, const at::Tensor& gradient) {
  // Each lane has sums of its own and takes its blocks in order, so the threads change no bit.
  const int64_t threads = at::get_num_threads();
  const int64_t lanes = threads / std::gcd(threads, inputs.heads());
  const auto of_queries = at::empty(inputs.query.sizes());
  const auto of_keys = at::zeros({lanes, inputs.key.size(0), inputs.key.size(1)});
  const auto of_values = at::zeros(of_keys.sizes());
  parallel_tasks(lanes * inputs.heads(), [&](int64_t task) {
    const int64_t lane = task % lanes;
    const std::array results = {of_queries, of_keys[lane], of_values[lane]};
    for (int64_t i = lane; i < std::ssize(blocks); i += lanes)
      Tile(inputs, blocks[i], task / lanes).backward(output, gradient, results);
  });
  return {of_queries, of_keys.sum(0), of_values.sum(0)};
}

}  // namespace

at::Tensor causal_attention(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                            const CacheLayout& layout, int64_t head_size) {
  const Inputs inputs{query, key, value.contiguous(), head_size};
  const std::vector<Block> blocks = blocks_of(layout);
  const auto output = at::empty(query.sizes());
  parallel_tasks(std::ssize(blocks) * inputs.heads(), [&](int64_t task) {
    Tile(inputs, blocks[task % blocks.size()], task / std::ssize(blocks)).forward(output);
  });
  return with_backward(output, std::array{query, key, value}, [=](const at::Tensor& gradient) {
    return backward(inputs, blocks, output, gradient.contiguous());
  });
}

}  // namespace assay::tuned
