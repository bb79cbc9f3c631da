// BART as a classifier: the decoder reads the input again, one token late, and the head reads its
// state at the closing end token.
#include <algorithm>
#include <cmath>

#include "assay/tensor/nn/blocks.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

constexpr double epsilon = 1e-5;
constexpr std::int64_t first_position = 2;

// Checkpoints store the tied table under any one of its three names.
std::string word_table_name(const Weights& weights) {
  for (const std::string name : {"model.encoder.embed_tokens", "model.decoder.embed_tokens"}) {
    if (!weights.has("model.shared.weight") && weights.has(name + ".weight")) return name;
  }
  return "model.shared";
}

// The encoder or the decoder.
class Stack {
 public:
  Stack(const Config& config, Weights& weights, const std::string& side)
      : width_(config.size("d_model")),
        positions_(weights, "model." + side + ".embed_positions",
                   config.size("max_position_embeddings") + first_position, width_),
        embedding_norm_(weights, "model." + side + ".layernorm_embedding", width_, epsilon) {
    const bool decoder = side == "decoder";
    const std::int64_t heads = config.heads((side + "_attention_heads").c_str(), width_);
    const std::int64_t inner = config.size((side + "_ffn_dim").c_str());
    const auto attention = [&](const std::string& name, bool causal) {
      return AttentionBlock{.query = {weights, name + ".q_proj", width_, width_},
                            .key = {weights, name + ".k_proj", width_, width_},
                            .value = {weights, name + ".v_proj", width_, width_},
                            .output = {weights, name + ".out_proj", width_, width_},
                            .norm = {weights, name + "_layer_norm", width_, epsilon},
                            .heads = heads,
                            .tuned = weights.tuned(),
                            .causal = causal};
    };
    for (std::int64_t i = 0; i < config.size((side + "_layers").c_str()); ++i) {
      const std::string name = "model." + side + ".layers." + std::to_string(i);
      layers_.push_back(
          {attention(name + ".self_attn", /*causal=*/decoder),
           decoder ? std::optional(attention(name + ".encoder_attn", false)) : std::nullopt,
           {.up = {weights, name + ".fc1", width_, inner},
            .down = {weights, name + ".fc2", inner, width_},
            .norm = {weights, name + ".final_layer_norm", width_, epsilon},
            .activation = config.activation("activation_function", "gelu")}});
    }
  }

  // The encoder returns every token. The decoder, given those as `encoded`, returns the last ones.
  States forward(const at::Tensor& words, const PackedBatch& batch,
                 const States& encoded = {}) const {
    States x{embedding_norm_.forward(words, positions_.forward(batch.positions(first_position))),
             batch.segments};
    for (const Layer& layer : layers_) {
      const bool only_last = layer.encoder_attention && &layer == &layers_.back();
      x = layer.self_attention.forward(only_last ? x.last_tokens() : x, x);
      if (layer.encoder_attention) x = layer.encoder_attention->forward(x, encoded);
      x = layer.feed_forward.forward(x);
    }
    return x;
  }

 private:
  struct Layer {
    AttentionBlock self_attention;
    std::optional<AttentionBlock> encoder_attention;
    FeedForwardBlock feed_forward;
  };

  std::int64_t width_;
  Embedding positions_;
  LayerNorm embedding_norm_;
  std::vector<Layer> layers_;
};

class Bart : public Network {
 public:
  Bart(const Config& config, Weights& weights)
      : width_(config.size("d_model")),
        max_tokens_(config.size("max_position_embeddings")),
        start_id_(config.integer("decoder_start_token_id", 2)),
        word_scale_(config.flag("scale_embedding", false) ? std::sqrt(width_) : 1),
        words_(weights, word_table_name(weights), config.size("vocab_size"), width_),
        encoder_(config, weights, "encoder"),
        decoder_(config, weights, "decoder"),
        dense_(Linear::exact(weights, "classification_head.dense", width_, width_)),
        out_proj_(Linear::exact(weights, "classification_head.out_proj", width_,
                                std::ssize(config.labels()))) {}

  at::Tensor forward(const PackedBatch& batch) const override {
    std::vector<std::int64_t> late_ids = batch.ids;
    std::ranges::rotate(late_ids, late_ids.end() - 1);
    for (const Segment& segment : batch.segments) late_ids[segment.offset] = start_id_;

    const States encoded = encoder_.forward(words_.forward(batch.ids).mul(word_scale_), batch);
    const States last = decoder_.forward(words_.forward(late_ids).mul(word_scale_), batch, encoded);
    return out_proj_.forward(dense_.forward(last.rows, Activation::tanh));
  }

  std::int64_t max_tokens() const override { return max_tokens_; }

 private:
  std::int64_t width_;
  std::int64_t max_tokens_;
  std::int64_t start_id_;
  double word_scale_;
  Embedding words_;
  Stack encoder_;
  Stack decoder_;
  Linear dense_;
  Linear out_proj_;
};

}  // namespace

std::unique_ptr<Network> make_bart(const Config& config, Weights& weights) {
  return std::make_unique<Bart>(config, weights);
}

}  // namespace assay
