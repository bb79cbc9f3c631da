#include "assay/tensor/learn/policy.h"

#include <ATen/core/grad_mode.h>

#include <utility>

#include "assay/tensor/learn/memory.h"

namespace assay {
namespace {

Backend backend_for(const LearnerOptions& options, bool is_frozen) {
  const ComputeOptions& compute = options.compute;
  return {.precision = compute.precision.value_or(Precision::f32),
          .device = compute.device,
          .workload =
              options.objective == Objective::classifier ? Workload::encoder : Workload::decoder,
          .training = Training{!compute.is_plain(), is_frozen, options.lora, options.seed}};
}

}  // namespace

Policy::Policy(const Checkpoint& checkpoint, LearnerOptions options)
    : options_(std::move(options)),
      config_(checkpoint.config),
      weights_(checkpoint.weights, backend_for(options_, false), checkpoint.adapter) {
  if (options_.objective == Objective::classifier) {
    encoder_ = architecture_of(config_)(config_, weights_);
    weights_.require_adapter_used();
    return;
  }
  const auto config = DecoderConfig::read(config_, options_.objective == Objective::reward_model
                                                       ? DecoderHead::score
                                                       : DecoderHead::tokens);
  decoder_ = std::make_unique<Decoder>(config, weights_);
  if (!options_.needs_reference() || weights_.lora()) return;
  reference_weights_ = std::make_unique<Weights>(checkpoint.weights, backend_for(options_, true),
                                                 checkpoint.adapter);
  reference_ = std::make_unique<Decoder>(config, *reference_weights_);
}

Packed Policy::packed(const Part& part) const {
  Packed rows = pack(part);
  rows.batch.recomputes = memory_for(config_, options_, rows.batch.ids.size()).recomputes;
  return rows;
}

TokenScores Policy::scores_of(const Decoder& decoder, const Part& part, double temperature,
                              bool with_entropies) const {
  const Packed rows = packed(part);
  const at::Tensor states = decoder.states(rows.batch, nullptr);
  const LinearWeights head = decoder.head().training_weights();
  if (weights_.trains_tuned() && !with_entropies) {
    return {select_rows(tuned::log_probabilities(states, head, rows.targets, temperature),
                        rows.places)};
  }
  const auto columns =
      select_rows(plain::token_scores(states, head, rows.targets, temperature, with_entropies),
                  rows.places)
          .unbind(1);
  return {columns[0], with_entropies ? columns[1] : at::Tensor()};
}

TokenScores Policy::token_scores(const Part& part, double temperature, bool with_entropies) {
  return scores_of(*decoder_, part, temperature, with_entropies);
}

at::Tensor Policy::reference_log_probabilities(const Part& part, double temperature) {
  const at::NoGradGuard no_gradients;
  if (reference_) return scores_of(*reference_, part, temperature, false).log_probabilities;
  weights_.lora()->is_on = false;
  at::Tensor scores = token_scores(part, temperature).log_probabilities;
  weights_.lora()->is_on = true;
  return scores;
}

at::Tensor Policy::outputs(const Part& part) {
  if (decoder_) {
    const Packed rows = packed(part);
    return select_rows(decoder_->forward(rows.batch, nullptr), rows.places);
  }
  PackedBatch batch;
  for (const Sample* sample : part.samples) batch.add(sample->tokens);
  return encoder_->forward(batch);
}

}  // namespace assay
