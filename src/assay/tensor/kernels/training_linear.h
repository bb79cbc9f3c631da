// The products with weights in training. Inputs, outputs and gradients are f32. The tuned forms add
// to a weight's gradient in place.
#pragma once

#include <ATen/core/Tensor.h>

#include <span>
#include <vector>

namespace assay {

struct LinearWeights {
  at::ScalarType type = at::kFloat;  // of the products
  std::vector<at::Tensor> masters;   // those that learn, in f32; one part below the other
  at::Tensor joined;                 // [out, in] in `type`; the plain form needs it without masters
  at::Tensor down;                   // LoRA adds x · downᵀ · upᵀ, if they are defined
  at::Tensor up;
};

// The rows that one chunk of logits may have.
std::int64_t logit_rows(std::int64_t vocabulary);

namespace plain {

at::Tensor linear(const at::Tensor& x, const LinearWeights& weights);

// [rows, 1 or 2]: the log-probability of each row's target under softmax(linear(x) / temperature),
// and the entropy if it is asked for. The logits exist only a chunk at a time.
at::Tensor token_scores(const at::Tensor& x, const LinearWeights& weights,
                        std::span<const std::int64_t> targets, double temperature,
                        bool with_entropies);

}  // namespace plain

namespace tuned {

at::Tensor linear(const at::Tensor& x, const LinearWeights& weights);

// The first column of plain::token_scores(), for weights without LoRA.
at::Tensor log_probabilities(const at::Tensor& x, const LinearWeights& weights,
                             std::span<const std::int64_t> targets, double temperature);

// The rows of `table` at `ids`. Its backward pass touches only those rows.
at::Tensor embed(const at::Tensor& table, const at::Tensor& ids);

}  // namespace tuned
}  // namespace assay
