// BERT and RoBERTa. They differ in the first position's number and in the names of the head.
#include <ATen/ops/stack.h>

#include "assay/tensor/nn/bert_layer.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

bool is_roberta(const Config& config) { return config.text("model_type", "") != "bert"; }

// An encoder that was saved without a head has no prefix.
std::string prefix_in(const Config& config, const Weights& weights) {
  if (weights.has("embeddings.word_embeddings.weight")) return "";
  return is_roberta(config) ? "roberta." : "bert.";
}

class Encoder {
 public:
  Encoder(const Config& config, Weights& weights)
      : roberta_(is_roberta(config)),
        root_(prefix_in(config, weights)),
        width_(config.size("hidden_size")),
        epsilon_(config.number("layer_norm_eps", 1e-12)),
        position_count_(config.size("max_position_embeddings")),
        first_position_(roberta_ ? config.integer("pad_token_id", 1) + 1 : 0),
        type_count_(config.integer("type_vocab_size", 2)),
        words_(weights, root_ + "embeddings.word_embeddings", config.size("vocab_size"), width_),
        positions_(weights, root_ + "embeddings.position_embeddings", position_count_, width_),
        types_(weights, root_ + "embeddings.token_type_embeddings", type_count_, width_),
        embedding_norm_(weights, root_ + "embeddings.LayerNorm", width_, epsilon_) {
    if (config.text("position_embedding_type", "absolute") != "absolute") {
      config.refuse("position_embedding_type");
    }
    for (std::int64_t i = 0; i < config.size("num_hidden_layers"); ++i) {
      const std::string name = root_ + "encoder.layer." + std::to_string(i);
      layers_.push_back(BertLayer::load(config, weights, name, "", epsilon_));
    }
  }

  States forward(const PackedBatch& batch, bool first_tokens_only) const {
    const bool typed = !roberta_ && type_count_ > 1;
    const auto types = typed ? batch.types : std::vector<std::int64_t>(batch.ids.size());
    States x{embedding_norm_.forward(words_.forward(batch.ids).add(types_.forward(types)),
                                     positions_.forward(batch.positions(first_position_))),
             batch.segments};
    for (const BertLayer& layer : layers_) {
      const States wanted = first_tokens_only && &layer == &layers_.back() ? x.first_tokens() : x;
      x = layer.feed_forward.forward(layer.attention.forward(wanted, x));
    }
    return x;
  }

  std::int64_t width() const { return width_; }
  std::int64_t max_tokens() const { return position_count_ - first_position_; }

 private:
  bool roberta_;
  std::string root_;
  std::int64_t width_;
  double epsilon_;
  std::int64_t position_count_;
  std::int64_t first_position_;
  std::int64_t type_count_;
  Embedding words_;
  Embedding positions_;
  Embedding types_;
  LayerNorm embedding_norm_;
  std::vector<BertLayer> layers_;
};

class BertClassifier : public Network {
 public:
  BertClassifier(const Config& config, Weights& weights)
      : encoder_(config, weights),
        pooler_(Linear::exact(weights,
                              is_roberta(config) ? "classifier.dense" : "bert.pooler.dense",
                              encoder_.width(), encoder_.width())),
        classifier_(Linear::exact(weights,
                                  is_roberta(config) ? "classifier.out_proj" : "classifier",
                                  encoder_.width(), std::ssize(config.labels()))) {}

  at::Tensor forward(const PackedBatch& batch) const override {
    const States first = encoder_.forward(batch, /*first_tokens_only=*/true);
    return classifier_.forward(pooler_.forward(first.rows, Activation::tanh));
  }

  std::int64_t max_tokens() const override { return encoder_.max_tokens(); }

 private:
  Encoder encoder_;
  Linear pooler_;
  Linear classifier_;
};

class BertEmbedder : public Network {
 public:
  BertEmbedder(const Config& config, Weights& weights, Head head)
      : encoder_(config, weights), head_(head) {}

  at::Tensor forward(const PackedBatch& batch) const override {
    const States states = encoder_.forward(batch, /*first_tokens_only=*/head_ == Head::first_state);
    std::vector<at::Tensor> means;
    means.reserve(states.segments.size());
    for (const Segment& segment : states.segments) {
      means.push_back(states.rows.narrow(0, segment.offset, segment.count).mean(0));
    }
    return at::stack(means);
  }

  std::int64_t max_tokens() const override { return encoder_.max_tokens(); }

 private:
  Encoder encoder_;
  Head head_;
};

}  // namespace

std::unique_ptr<Network> make_bert(const Config& config, Weights& weights) {
  return std::make_unique<BertClassifier>(config, weights);
}

std::unique_ptr<Network> make_bert_embedder(const Config& config, Weights& weights, Head head) {
  return std::make_unique<BertEmbedder>(config, weights, head);
}

}  // namespace assay
