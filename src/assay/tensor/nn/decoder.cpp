#include "assay/tensor/nn/decoder.h"

#include <ATen/ops/empty.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "assay/tensor/kernels/causal_attention.h"
#include "assay/tensor/kernels/gradients.h"

namespace assay {
namespace {

using std::int64_t;

constexpr const char* head_weight = "lm_head.weight";
constexpr const char* embedding_weight = "model.embed_tokens.weight";

bool ties_head(const DecoderConfig& config, const Weights& weights) {
  if (!config.ties_embeddings || !weights.has(head_weight)) return config.ties_embeddings;
  // Some checkpoints store the one tensor twice, and training must not part the two.
  const auto stored = [&](const char* name) {
    return weights.stored(name, {config.vocabulary, config.width}).read();
  };
  return weights.is_training() && stored(head_weight).equal(stored(embedding_weight));
}

Linear head_of(const DecoderConfig& config, Weights& weights) {
  if (config.head == DecoderHead::score)
    return Linear::exact(weights, "score", config.width, 1, /*has_bias=*/false);
  if (ties_head(config, weights)) weights.tie(head_weight, embedding_weight);
  return {weights, {{"lm_head", config.vocabulary}}, config.width, /*has_bias=*/false};
}

}  // namespace

Decoder::Decoder(DecoderConfig config, Weights& weights)
    : config_(std::move(config)),
      weights_(&weights),
      embedding_(weights, "model.embed_tokens", config_.vocabulary, config_.width),
      final_norm_(make_norm("model.norm", config_.width)),
      head_(head_of(config_, weights)) {
  for (int64_t i = 0; i < config_.layers; ++i)
    layers_.push_back(make_layer(fmt::format("model.layers.{}.", i)));
  weights.require_adapter_used();
}

RmsNorm Decoder::make_norm(const std::string& name, int64_t width) const {
  return {weights_->parameter(name + ".weight", {width}), config_.epsilon};
}

Decoder::Layer Decoder::make_layer(const std::string& name) const {
  const std::string attention = name + "self_attn.";
  const std::string mlp = name + "mlp.";
  const int64_t queries = config_.heads * config_.head_size;
  const int64_t keys = config_.kv_heads * config_.head_size;
  const auto head_norm = [&](const char* part) {
    return config_.norms_heads ? make_norm(attention + part, config_.head_size) : RmsNorm();
  };
  Weights& weights = *weights_;
  return {make_norm(name + "input_layernorm", config_.width),
          {weights,
           {{attention + "q_proj", queries},
            {attention + "k_proj", keys},
            {attention + "v_proj", keys}},
           config_.width,
           config_.query_bias},
          head_norm("q_norm"),
          head_norm("k_norm"),
          {weights, {{attention + "o_proj", config_.width}}, queries, config_.output_bias},
          make_norm(name + "post_attention_layernorm", config_.width),
          {weights,
           {{mlp + "gate_proj", config_.inner}, {mlp + "up_proj", config_.inner}},
           config_.width,
           config_.mlp_bias},
          {weights, {{mlp + "down_proj", config_.width}}, config_.inner, config_.mlp_bias}};
}

KvCache Decoder::make_cache() const {
  const bool halves = weights_->tuned() && weights_->backend().precision != Precision::f32;
  const auto activations = final_norm_.gain.options();
  return {{config_.layers, config_.kv_heads, config_.head_size},
          halves ? activations.dtype(at::kHalf) : activations,
          weights_->tuned()};
}

at::Tensor Decoder::turns_for(const DecoderBatch& batch) const {
  auto turns = at::empty({std::ssize(batch.ids), config_.head_size}, at::kFloat);
  auto* out = turns.mutable_data_ptr<float>();
  for (const auto& [rows, blocks, prefix] : batch.layout.sequences) {
    for (int64_t i = 0; i < rows.count; ++i)
      config_.rope.turn(rows.position + i, out + (rows.offset + i) * config_.head_size);
  }
  return turns.to(final_norm_.gain.device());
}

at::Tensor Decoder::attend(int64_t index, const at::Tensor& x, const at::Tensor& turns,
                           const DecoderBatch& batch, KvCache* cache) const {
  const Layer& layer = layers_[index];
  const auto rotate = is_tuned() ? tuned::rotate : plain::rotate;
  const int64_t keys = config_.kv_heads * config_.head_size;
  const auto parts = layer.query_key_value.forward(x).split_with_sizes(
      {config_.heads * config_.head_size, keys, keys}, 1);
  const auto query = rotate(parts[0], layer.query_norm, turns);
  const auto key = rotate(parts[1], layer.key_norm, turns);
  if (cache) {
    const float scale = 1 / std::sqrt(static_cast<float>(config_.head_size));
    return cache->attend(index, query, key, parts[2], batch.layout, scale);
  }
  if (is_tuned())
    return tuned::causal_attention(query, key, parts[2], batch.layout, config_.head_size);
  const auto type = weights_->backend().product_type();
  return plain::causal_attention(query.to(type), key.to(type), parts[2].to(type), batch.layout,
                                 config_.head_size)
      .type_as(x);
}

at::Tensor Decoder::run_layer(int64_t index, at::Tensor x, const at::Tensor& turns,
                              const DecoderBatch& batch, KvCache* cache) const {
  const auto norm = is_tuned() ? tuned::rms_norm : plain::rms_norm;
  const auto swiglu = is_tuned() ? tuned::swiglu : plain::swiglu;
  const Layer& layer = layers_[index];
  at::Tensor mixed = attend(index, norm(x, layer.before_attention), turns, batch, cache);
  // Of the other rows, the last layer needs only the keys and values.
  if (index + 1 == config_.layers &&
      !std::ranges::equal(batch.wanted, std::views::iota(int64_t{0}, x.size(0)))) {
    x = select_rows(x, batch.wanted);
    mixed = select_rows(mixed, batch.wanted);
  }
  x = layer.output.forward_onto(x, mixed);
  return layer.down.forward_onto(x, swiglu(layer.gate_up.forward(norm(x, layer.before_mlp))));
}

at::Tensor Decoder::states(const DecoderBatch& batch, KvCache* cache) const {
  if (cache) cache->prepare(batch.layout);
  const at::Tensor turns = turns_for(batch);
  at::Tensor x = embedding_.forward(batch.ids);
  for (int64_t i = 0; i < config_.layers; ++i) {
    if (!batch.recomputes) {
      x = run_layer(i, x, turns, batch, cache);
      continue;
    }
    x = recomputed(
        [this, i, turns, batch](const at::Tensor& input) {
          return run_layer(i, input, turns, batch, nullptr);
        },
        x);
  }
  return (is_tuned() ? tuned::rms_norm : plain::rms_norm)(x, final_norm_);
}

}  // namespace assay
