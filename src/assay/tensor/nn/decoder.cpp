#include "assay/tensor/nn/decoder.h"

#include <ATen/ops/empty.h>
#include <fmt/format.h>

#include <cmath>
#include <utility>

namespace assay {
namespace {

using std::int64_t;

Linear head_of(const DecoderConfig& config, Weights& weights) {
  if (config.ties_embeddings && !weights.has("lm_head.weight"))
    weights.tie("lm_head.weight", "model.embed_tokens.weight");
  return {weights, {{"lm_head", config.vocabulary}}, config.width, /*has_bias=*/false};
}

at::Tensor attend_uncached(const at::Tensor& query, const at::Tensor& key, const at::Tensor& value,
                           const DecoderConfig& config, const CacheLayout& layout, float scale) {
  const auto for_each_query_head = [&](const at::Tensor& x) {
    return x.unflatten(1, {config.kv_heads, -1})
        .repeat_interleave(config.heads / config.kv_heads, 1)
        .flatten(1);
  };
  std::vector<Segment> segments;
  std::ranges::transform(layout.sequences, std::back_inserter(segments), &CachedSegment::rows);
  return plain::attention(query, for_each_query_head(key), for_each_query_head(value),
                          {segments, segments, config.heads, scale, /*causal=*/true}, {});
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
  for (const auto& [rows, blocks] : batch.layout.sequences) {
    for (int64_t i = 0; i < rows.count; ++i)
      config_.rope.turn(rows.position + i, out + (rows.offset + i) * config_.head_size);
  }
  return turns.to(final_norm_.gain.device());
}

at::Tensor Decoder::attend(int64_t index, const at::Tensor& x, const at::Tensor& turns,
                           const DecoderBatch& batch, KvCache* cache) const {
  const Layer& layer = layers_[index];
  const auto rotate = weights_->tuned() ? tuned::rotate : plain::rotate;
  const int64_t keys = config_.kv_heads * config_.head_size;
  const auto parts = layer.query_key_value.forward(x).split_with_sizes(
      {config_.heads * config_.head_size, keys, keys}, 1);
  const auto query = rotate(parts[0], layer.query_norm, turns);
  const auto key = rotate(parts[1], layer.key_norm, turns);
  const float scale = 1 / std::sqrt(static_cast<float>(config_.head_size));
  return cache ? cache->attend(index, query, key, parts[2], batch.layout, scale)
               : attend_uncached(query, key, parts[2], config_, batch.layout, scale);
}

at::Tensor Decoder::forward(const DecoderBatch& batch, KvCache* cache) const {
  const auto norm = weights_->tuned() ? tuned::rms_norm : plain::rms_norm;
  const auto swiglu = weights_->tuned() ? tuned::swiglu : plain::swiglu;
  if (cache) cache->prepare(batch.layout);
  const at::Tensor turns = turns_for(batch);
  at::Tensor x = embedding_.forward(batch.ids);
  for (int64_t i = 0; i < config_.layers; ++i) {
    const Layer& layer = layers_[i];
    at::Tensor mixed = attend(i, norm(x, layer.before_attention), turns, batch, cache);
    // Of the other rows, the last layer needs only the keys and values.
    if (i + 1 == config_.layers && batch.wanted.size() < batch.ids.size()) {
      x = select_rows(x, batch.wanted);
      mixed = select_rows(mixed, batch.wanted);
    }
    x = layer.output.forward_onto(x, mixed);
    x = layer.down.forward_onto(x, swiglu(layer.gate_up.forward(norm(x, layer.before_mlp))));
  }
  return head_.forward(norm(x, final_norm_));
}

}  // namespace assay
