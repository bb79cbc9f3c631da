// BERT and RoBERTa. They differ in the first position's number and in the names of the head.
#include "assay/tensor/nn/bert_layer.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

class Bert : public Network {
 public:
  Bert(const Config& config, Weights& weights)
      : roberta_(config.text("model_type", "") != "bert"),
        root_(roberta_ ? "roberta" : "bert"),
        width_(config.size("hidden_size")),
        epsilon_(config.number("layer_norm_eps", 1e-12)),
        position_count_(config.size("max_position_embeddings")),
        first_position_(roberta_ ? config.integer("pad_token_id", 1) + 1 : 0),
        type_count_(config.integer("type_vocab_size", 2)),
        words_(weights, root_ + ".embeddings.word_embeddings", config.size("vocab_size"), width_),
        positions_(weights, root_ + ".embeddings.position_embeddings", position_count_, width_),
        types_(weights, root_ + ".embeddings.token_type_embeddings", type_count_, width_),
        embedding_norm_(weights, root_ + ".embeddings.LayerNorm", width_, epsilon_),
        pooler_(Linear::exact(weights, roberta_ ? "classifier.dense" : "bert.pooler.dense", width_,
                              width_)),
        classifier_(Linear::exact(weights, roberta_ ? "classifier.out_proj" : "classifier", width_,
                                  std::ssize(config.labels()))) {
    if (config.text("position_embedding_type", "absolute") != "absolute") {
      config.refuse("position_embedding_type");
    }
    for (std::int64_t i = 0; i < config.size("num_hidden_layers"); ++i) {
      const std::string name = root_ + ".encoder.layer." + std::to_string(i);
      layers_.push_back(BertLayer::load(config, weights, name, "", epsilon_));
    }
  }

  at::Tensor logits(const PackedBatch& batch) const override {
    const bool typed = !roberta_ && type_count_ > 1;
    const auto types = typed ? batch.types : std::vector<std::int64_t>(batch.ids.size());
    States x{embedding_norm_.forward(words_.forward(batch.ids).add(types_.forward(types)),
                                     positions_.forward(batch.positions(first_position_))),
             batch.segments};
    for (const BertLayer& layer : layers_) {
      const States wanted = &layer == &layers_.back() ? x.first_tokens() : x;
      x = layer.feed_forward.forward(layer.attention.forward(wanted, x));
    }
    return classifier_.forward(pooler_.forward(x.rows, Activation::tanh));
  }

  std::int64_t max_tokens() const override { return position_count_ - first_position_; }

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
  Linear pooler_;
  Linear classifier_;
};

}  // namespace

std::unique_ptr<Network> make_bert(const Config& config, Weights& weights) {
  return std::make_unique<Bert>(config, weights);
}

}  // namespace assay
