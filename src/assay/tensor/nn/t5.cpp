// T5 as a classifier. With "answer_tokens" in its config, the logits are those of these tokens at
// the decoder's first step. Without, a head reads the encoder's first token.
#include <algorithm>
#include <cmath>

#include "assay/tensor/kernels/decoder_ops.h"
#include "assay/tensor/nn/blocks.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

// T5 has no limit of its own, and no premise that assay builds needs more.
constexpr std::int64_t window = 1024;

// Keys before and after the query have half of the buckets each. Far ones share buckets.
std::int64_t t5_bucket_of(std::int64_t distance, std::int64_t buckets, std::int64_t farthest) {
  const std::int64_t half = buckets / 2;
  const std::int64_t near = half / 2;
  std::int64_t bucket = std::abs(distance);
  if (bucket >= near) {
    // In f32 and in this order, so that the edges of the buckets fall where transformers has them.
    const float share =
        std::log(static_cast<float>(bucket) / static_cast<float>(near)) /
        static_cast<float>(std::log(static_cast<double>(farthest) / static_cast<double>(near)));
    bucket = std::min(half - 1,
                      near + static_cast<std::int64_t>(share * static_cast<float>(half - near)));
  }
  return distance > 0 ? half + bucket : bucket;
}

// Makes the layers of one checkpoint.
struct Parts {
  Parts(const Config& given, Weights& stored)
      : config(&given), weights(&stored), width(given.size("d_model")) {
    for (const char* prefix : {"transformer.", "t5.transformer."}) {
      if (stored.has(std::string(prefix) + "encoder.final_layer_norm.weight")) body = prefix;
    }
  }

  Linear linear(const std::string& name, std::int64_t in, std::int64_t out) const {
    return {*weights, {{body + name, out}}, in, /*has_bias=*/false};
  }
  RmsNorm norm(const std::string& name) const {
    return {weights->parameter(body + name + ".weight", {width}),
            config->number("layer_norm_epsilon", 1e-6)};
  }
  // Checkpoints store the tied table under either name.
  Embedding words() const {
    const char* name = weights->has(body + "shared.weight") ? "shared" : "encoder.embed_tokens";
    return {*weights, body + name, config->size("vocab_size"), width};
  }

  const Config* config;
  Weights* weights;
  std::int64_t width;
  std::string body;  // what its tensors' names begin with
};

class Norm {
 public:
  Norm(const Parts& parts, const std::string& name)
      : norm_(parts.norm(name)), tuned_(parts.weights->tuned()) {}
  at::Tensor forward(const at::Tensor& x) const {
    return (tuned_ ? tuned::rms_norm : plain::rms_norm)(x, norm_);
  }

 private:
  RmsNorm norm_;
  bool tuned_;
};

class Attention {
 public:
  Attention(const Parts& parts, const std::string& name)
      : heads_(parts.config->size("num_heads")),
        inner_(heads_ * parts.config->size("d_kv")),
        tuned_(parts.weights->tuned()),
        query_(parts.linear(name + ".q", parts.width, inner_)),
        key_(parts.linear(name + ".k", parts.width, inner_)),
        value_(parts.linear(name + ".v", parts.width, inner_)),
        output_(parts.linear(name + ".o", inner_, parts.width)) {}

  at::Tensor onto(const at::Tensor& residual, const States& x, const States& memory,
                  const RelativeTables& relative = {}) const {
    const AttentionLayout layout{.queries = x.segments, .keys = memory.segments, .heads = heads_};
    return output_.forward_onto(residual, (tuned_ ? tuned::attention : plain::attention)(
                                              query_.forward(x.rows), key_.forward(memory.rows),
                                              value_.forward(memory.rows), layout, relative));
  }

 private:
  std::int64_t heads_;
  std::int64_t inner_;
  bool tuned_;
  Linear query_;
  Linear key_;
  Linear value_;
  Linear output_;
};

class FeedForward {
 public:
  FeedForward(const Parts& parts, const std::string& name)
      : kind_(parts.config->text("feed_forward_proj", "relu")),
        inner_(parts.config->size("d_ff")),
        norm_(parts, name + ".layer_norm"),
        up_(parts.linear(name + (kind_ == "relu" ? ".DenseReluDense.wi" : ".DenseReluDense.wi_0"),
                         parts.width, inner_)),
        down_(parts.linear(name + ".DenseReluDense.wo", inner_, parts.width)) {
    if (kind_ == "relu") return;
    if (kind_ != "gated-gelu") parts.config->refuse("feed_forward_proj");
    gate_ = parts.linear(name + ".DenseReluDense.wi_1", parts.width, inner_);
  }

  at::Tensor forward(const at::Tensor& x) const {
    const at::Tensor normed = norm_.forward(x);
    if (!gate_) return down_.forward_onto(x, up_.forward(normed, Activation::relu));
    return down_.forward_onto(
        x, up_.forward(normed, Activation::gelu_tanh).mul(gate_->forward(normed)));
  }

 private:
  std::string kind_;
  std::int64_t inner_;
  Norm norm_;
  Linear up_;
  Linear down_;
  std::optional<Linear> gate_;
};

class T5Encoder {
 public:
  explicit T5Encoder(const Parts& parts) : last_norm_(parts, "encoder.final_layer_norm") {
    const Config& config = *parts.config;
    const std::int64_t buckets = config.integer("relative_attention_num_buckets", 32);
    const std::int64_t farthest = config.integer("relative_attention_max_distance", 128);
    if (buckets < 4) config.refuse("relative_attention_num_buckets");
    if (farthest <= buckets / 4) config.refuse("relative_attention_max_distance");
    for (std::int64_t distance = 1 - window; distance < window + bias_margin; ++distance)
      buckets_.push_back(t5_bucket_of(distance, buckets, farthest));
    biases_ = parts.weights->parameter(
        parts.body + "encoder.block.0.layer.0.SelfAttention.relative_attention_bias.weight",
        {buckets, config.size("num_heads")});
    for (std::int64_t i = 0; i < config.size("num_layers"); ++i) {
      const std::string name = "encoder.block." + std::to_string(i) + ".layer.";
      layers_.push_back(
          {{parts, name + "0.layer_norm"}, {parts, name + "0.SelfAttention"}, {parts, name + "1"}});
    }
  }

  States forward(States x, bool only_first) const {
    const RelativeTables relative{.biases = select_rows(biases_, buckets_).t().contiguous(),
                                  .reach = window};
    for (const Layer& layer : layers_) {
      const States normed{layer.norm.forward(x.rows), x.segments};
      const bool narrows = only_first && &layer == &layers_.back();
      if (narrows) x = x.first_tokens();
      x.rows = layer.feed_forward.forward(
          layer.attention.onto(x.rows, narrows ? normed.first_tokens() : normed, normed, relative));
    }
    return {last_norm_.forward(x.rows), x.segments};
  }

 private:
  struct Layer {
    Norm norm;
    Attention attention;
    FeedForward feed_forward;
  };

  std::vector<std::int64_t> buckets_;  // by distance
  at::Tensor biases_;
  std::vector<Layer> layers_;
  Norm last_norm_;
};

// The first step only. Its one token attends to itself alone, so its position counts for nothing.
class FirstStep {
 public:
  explicit FirstStep(const Parts& parts) : last_norm_(parts, "decoder.final_layer_norm") {
    const Config& config = *parts.config;
    for (std::int64_t i = 0; i < config.integer("num_decoder_layers", config.size("num_layers"));
         ++i) {
      const std::string name = "decoder.block." + std::to_string(i) + ".layer.";
      layers_.push_back({{parts, name + "0.layer_norm"},
                         {parts, name + "0.SelfAttention"},
                         {parts, name + "1.layer_norm"},
                         {parts, name + "1.EncDecAttention"},
                         {parts, name + "2"}});
    }
  }

  at::Tensor forward(at::Tensor x, const States& encoded) const {
    std::vector<Segment> tokens;
    tokens.reserve(x.size(0));
    for (std::int64_t i = 0; i < x.size(0); ++i) tokens.push_back({i, 1});
    for (const Layer& layer : layers_) {
      const States normed{layer.self_norm.forward(x), tokens};
      x = layer.self_attention.onto(x, normed, normed);
      x = layer.encoder_attention.onto(x, {layer.encoder_norm.forward(x), tokens}, encoded);
      x = layer.feed_forward.forward(x);
    }
    return last_norm_.forward(x);
  }

 private:
  struct Layer {
    Norm self_norm;
    Attention self_attention;
    Norm encoder_norm;
    Attention encoder_attention;
    FeedForward feed_forward;
  };

  std::vector<Layer> layers_;
  Norm last_norm_;
};

class AnsweringT5 : public Network {
 public:
  explicit AnsweringT5(const Parts& parts)
      : answers_(parts.config->integers("answer_tokens")),
        start_id_(parts.config->integer("decoder_start_token_id", 0)),
        words_(parts.words()),
        answer_words_(parts.weights->has("lm_head.weight")
                          ? Embedding(*parts.weights, "lm_head", parts.config->size("vocab_size"),
                                      parts.width)
                          : words_),
        encoder_(parts),
        decoder_(parts) {
    const Config& config = *parts.config;
    if (std::ranges::max(answers_) >= config.size("vocab_size")) config.refuse("answer_tokens");
    if (config.flag("scale_decoder_outputs", config.flag("tie_word_embeddings", true)))
      scale_ = 1 / std::sqrt(parts.width);
  }

  at::Tensor forward(const PackedBatch& batch) const override {
    const States encoded = encoder_.forward({words_.forward(batch.ids), batch.segments}, false);
    const std::vector<std::int64_t> starts(batch.segments.size(), start_id_);
    const at::Tensor x = decoder_.forward(words_.forward(starts), encoded).mul(scale_);
    // Not a matrix product, whose last bits may depend on the number of rows.
    return x.unsqueeze(1).mul(answer_words_.forward(answers_)).sum(2);
  }

  std::int64_t max_tokens() const override { return window; }

 private:
  std::vector<std::int64_t> answers_;
  std::int64_t start_id_;
  double scale_ = 1;
  Embedding words_;
  Embedding answer_words_;
  T5Encoder encoder_;
  FirstStep decoder_;
};

class EncoderT5 : public Network {
 public:
  explicit EncoderT5(const Parts& parts)
      : words_(parts.words()),
        encoder_(parts),
        classifier_(Linear::exact(*parts.weights,
                                  parts.body.starts_with("t5.") ? "t5.classifier" : "classifier",
                                  parts.width, std::ssize(parts.config->labels()))) {}

  at::Tensor forward(const PackedBatch& batch) const override {
    return classifier_.forward(
        encoder_.forward({words_.forward(batch.ids), batch.segments}, true).rows);
  }

  std::int64_t max_tokens() const override { return window; }

 private:
  Embedding words_;
  T5Encoder encoder_;
  Linear classifier_;
};

}  // namespace

std::unique_ptr<Network> make_t5(const Config& config, Weights& weights) {
  const Parts parts(config, weights);
  if (config.is_set("answer_tokens")) return std::make_unique<AnsweringT5>(parts);
  return std::make_unique<EncoderT5>(parts);
}

}  // namespace assay
