#include "assay/tensor/kernels/training_linear.h"

#include <ATen/ops/cat.h>
#include <ATen/ops/linear.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "assay/tensor/kernels/by_rows.h"
#include "assay/tensor/kernels/gradients.h"
#include "assay/tensor/kernels/product.h"
#include "assay/tensor/kernels/simd_decoder.h"
#include "assay/tensor/kernels/types.h"

namespace assay {

using std::int64_t;

int64_t logit_rows(int64_t vocabulary) {
  constexpr int64_t most_logits = 24 << 20;
  return round_up(std::max<int64_t>(most_logits / vocabulary, 1), operand_rows);
}

namespace plain {

at::Tensor linear(const at::Tensor& x, const LinearWeights& weights) {
  const at::ScalarType type = weights.type;
  const at::Tensor input = x.to(type);
  std::vector<at::Tensor> parts = weights.masters;
  if (parts.empty()) parts = {weights.joined};
  for (at::Tensor& part : parts) part = at::linear(input, part.to(type));
  at::Tensor y = (parts.size() == 1 ? parts[0] : at::cat(parts, 1)).to(at::kFloat);
  if (!weights.down.defined()) return y;
  return y.add(at::linear(at::linear(input, weights.down.to(type)), weights.up.to(type)));
}

at::Tensor token_scores(const at::Tensor& x, const LinearWeights& weights,
                        std::span<const int64_t> targets, double temperature, bool with_entropies) {
  const int64_t rows =
      logit_rows((weights.masters.empty() ? weights.joined : weights.masters[0]).size(0));
  const auto ids = at::tensor(at::IntArrayRef(targets.data(), targets.size()), at::kLong)
                       .to(x.device())
                       .split(rows);
  std::vector<at::Tensor> chunks = x.split(rows);
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const auto scores = [=, wanted = ids[i]](const at::Tensor& chunk) {
      const auto all = linear(chunk, weights).div(temperature).log_softmax(1);
      const at::Tensor chosen = all.gather(1, wanted.unsqueeze(1));
      return with_entropies ? at::cat({chosen, all.exp().mul(all).sum(1, true).neg()}, 1) : chosen;
    };
    chunks[i] = recomputed(scores, chunks[i]);
  }
  return at::cat(chunks);
}

}  // namespace plain

namespace tuned {
namespace {

// The parts' gradients lie one after the other, so that one product adds to them all.
void add_to_gradients(const LinearWeights& weights, const at::Tensor& slopes, const at::Tensor& x) {
  if (weights.masters.empty()) return;
  const at::Tensor& first = weights.masters[0].grad();
  at::Tensor sum =
      first.defined() ? first.as_strided(weights.joined.sizes(), {x.size(1), 1}) : first;
  add_product(slopes.t(), x, sum);
  int64_t row = 0;
  for (const at::Tensor& master : weights.masters) {
    master.mutable_grad() = sum.narrow(0, row, master.size(0));
    row += master.size(0);
  }
}

std::vector<at::Tensor> inputs_of(const at::Tensor& x, const LinearWeights& weights) {
  std::vector<at::Tensor> inputs = {x};
  if (weights.down.defined()) inputs.insert(inputs.end(), {weights.down, weights.up});
  inputs.insert(inputs.end(), weights.masters.begin(), weights.masters.end());
  return inputs;
}

// Of one chunk of rows.
struct Softmax {
  Softmax(const at::Tensor& x, const LinearWeights& weights, std::span<const int64_t> targets,
          float coldness, bool with_slopes);

  at::Tensor log_probabilities;
  // The gradient of a row's log-probability in its logits is its slopes times its factor.
  at::Tensor slopes;
  at::Tensor factors;
};

Softmax::Softmax(const at::Tensor& x, const LinearWeights& weights,
                 std::span<const int64_t> targets, float coldness, bool with_slopes)
    : log_probabilities(at::empty({x.size(0)})), factors(at::empty({x.size(0), 1})) {
  const at::Tensor logits = product(operand_of(x, weights.type), weights.joined.t());
  const int64_t size = logits.size(1);
  auto* values = logits.mutable_data_ptr<float>();
  auto* results = log_probabilities.mutable_data_ptr<float>();
  auto* factor = factors.mutable_data_ptr<float>();
  for_each_row(x.size(0), [&](int64_t row) {
    thread_local std::vector<float> sums;
    sums.resize(round_up(size, simd::weights_per_sum) / simd::weights_per_sum);
    float* own = values + row * size;
    const int64_t best = simd::highest_at(own, size);
    const float highest = best < 0 ? std::numeric_limits<float>::quiet_NaN() : own[best];
    const float target = (own[targets[row]] - highest) * coldness;
    simd::softmax_weights(own, size, highest, coldness, own, sums.data());
    const auto total = static_cast<float>(std::accumulate(sums.begin(), sums.end(), 0.0));
    results[row] = target - std::log(total);
    own[targets[row]] -= total;
    factor[row] = -coldness / total;
  });
  if (with_slopes) slopes = operand_of(logits, weights.type);
}

}  // namespace

at::Tensor linear(const at::Tensor& x, const LinearWeights& weights) {
  const at::ScalarType type = weights.type;
  const int64_t rows = x.size(0);
  const at::Tensor input = operand_of(x, type);
  at::Tensor y = product(input, weights.joined.t());
  at::Tensor down;
  at::Tensor up;
  at::Tensor narrowed;
  if (weights.down.defined()) {
    down = weights.down.detach().to(type);
    up = weights.up.detach().to(type);
    narrowed = product(input, down.t()).to(type);
    add_product(narrowed, up.t(), y);
  }
  const std::vector<at::Tensor> inputs = inputs_of(x, weights);
  const bool learns = inputs.size() > 1;
  auto backward = [=, count = inputs.size(), passes_on = x.requires_grad(),
                   kept = learns ? input : at::Tensor()](const at::Tensor& gradient) {
    const at::Tensor slopes = operand_of(gradient, type);
    std::vector<at::Tensor> results(count);
    add_to_gradients(weights, slopes, kept);
    if (passes_on) results[0] = product(slopes, weights.joined);
    if (down.defined()) {
      const at::Tensor narrow_slopes = product(slopes, up).to(type);
      results[1] = product(narrow_slopes.t(), kept);
      results[2] = product(narrowed.t(), slopes).t();
      if (passes_on) add_product(narrow_slopes, down, results[0]);
    }
    if (passes_on) results[0] = results[0].slice(0, 0, rows);
    return results;
  };
  return with_backward(y.slice(0, 0, rows), inputs, std::move(backward));
}

at::Tensor log_probabilities(const at::Tensor& x, const LinearWeights& weights,
                             std::span<const int64_t> targets, double temperature) {
  // The slopes of later chunks are computed again.
  constexpr std::size_t kept_chunks = 3;
  const std::vector<at::Tensor> inputs = inputs_of(x, weights);
  const int64_t rows = logit_rows(weights.joined.size(0));
  const std::vector<at::Tensor> chunks = x.detach().split(rows);
  const auto softmax_of = [=, ids = std::vector(targets.begin(), targets.end())](std::size_t i,
                                                                                 bool with_slopes) {
    return Softmax(chunks[i], weights, std::span(ids).subspan(i * rows),
                   static_cast<float>(1 / temperature), with_slopes);
  };
  std::vector<Softmax> kept;
  std::vector<at::Tensor> values;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    kept.push_back(softmax_of(i, i < kept_chunks && needs_gradient(inputs)));
    values.push_back(kept.back().log_probabilities);
  }
  auto backward = [=, count = inputs.size()](const at::Tensor& gradient) {
    std::vector<at::Tensor> parts = gradient.unsqueeze(1).split(rows);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      const Softmax softmax = kept[i].slopes.defined() ? kept[i] : softmax_of(i, true);
      const at::Tensor factors = softmax.factors.mul(parts[i]);
      add_to_gradients(weights, softmax.slopes, operand_of(chunks[i].mul(factors), weights.type));
      parts[i] = product(softmax.slopes, weights.joined).slice(0, 0, factors.size(0)).mul(factors);
    }
    std::vector<at::Tensor> results(count);
    results[0] = at::cat(parts);
    return results;
  };
  return with_backward(at::cat(values), inputs, std::move(backward));
}

at::Tensor embed(const at::Tensor& table, const at::Tensor& ids) {
  return with_backward(table.detach().index_select(0, ids), {&table, 1},
                       [table, ids](const at::Tensor& gradient) {
                         if (!table.grad().defined()) table.mutable_grad() = at::zeros_like(table);
                         table.grad().index_add_(0, ids, gradient);
                         return std::vector<at::Tensor>(1);
                       });
}

}  // namespace tuned
}  // namespace assay
