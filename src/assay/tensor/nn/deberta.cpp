// DeBERTa-v2 and v3: BERT's layers, with attention that also scores the distance between tokens.
#include <ATen/ops/cat.h>
#include <ATen/ops/conv1d.h>

#include <algorithm>
#include <cmath>

#include "assay/tensor/nn/bert_layer.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

// The position tables grow with the window, and no premise that assay builds needs more.
constexpr std::int64_t widest_window = 512;

double epsilon_of(const Config& config) { return config.number("layer_norm_eps", 1e-7); }

// Near distances keep their own bucket. Far ones share buckets on a logarithmic scale.
std::int64_t bucket_of(std::int64_t distance, std::int64_t buckets, std::int64_t farthest) {
  const std::int64_t near = buckets / 2;
  if (buckets <= 0 || std::abs(distance) <= near) return distance;
  // In f32 and in this order, so that the edges of the buckets fall where transformers has them.
  const auto log_ratio = [&](std::int64_t value) {
    return std::log(static_cast<float>(value) / static_cast<float>(near));
  };
  const float share = log_ratio(std::abs(distance)) / log_ratio(farthest - 1);
  const std::int64_t bucket = near + std::lround(std::ceil(share * static_cast<float>(near - 1)));
  return distance < 0 ? -bucket : bucket;
}

// Makes each layer's position tables from the one table of relative embeddings.
class RelativePositions {
 public:
  RelativePositions(const Config& config, Weights& weights, std::int64_t reach)
      : converted_(weights.backend().converted), reach_(reach) {
    const std::int64_t width = config.size("hidden_size");
    const std::int64_t buckets = config.integer("position_buckets", -1);
    std::int64_t farthest = config.integer("max_relative_positions", -1);
    if (farthest < 1) farthest = config.size("max_position_embeddings");
    const std::int64_t span = buckets > 0 ? buckets : farthest;
    // A table's rows run by key minus query, and DeBERTa counts query minus key.
    for (std::int64_t distance = reach - 1; distance > -reach; --distance) {
      rows_.push_back(
          std::clamp<std::int64_t>(bucket_of(distance, buckets, farthest) + span, 0, 2 * span - 1));
    }
    embeddings_ = weights.parameter("deberta.encoder.rel_embeddings.weight", {2 * span, width});
    if (config.lists("norm_rel_ebd", "layer_norm")) {
      norm_.emplace(weights, "deberta.encoder.LayerNorm", width, epsilon_of(config));
    }
  }

  // Undefined without a projection. No input affects it, so the tuned back end makes it once.
  at::Tensor table(const std::optional<Linear>& projection, const std::string& name,
                   std::int64_t heads, std::int64_t reach) const {
    if (!projection) return {};
    const auto project = [&] {
      std::vector<std::int64_t> rows(rows_.begin() + (reach_ - reach),
                                     rows_.end() - (reach_ - reach));
      const std::int64_t first = rows.back();
      for (std::int64_t& row : rows) row -= first;
      const auto used = embeddings_.narrow(0, first, rows.front() + 1);
      return select_rows(projection->forward_plain(norm_ ? norm_->forward(used) : used), rows);
    };
    if (!converted_) return project();
    return converted_
        ->get(name, [&] { return std::vector{tuned::pack_relative(project(), heads)}; })
        .front();
  }

  // A table that is made for one batch need only reach across its longest sequence.
  std::int64_t reach_for(std::span<const Segment> segments) const {
    return converted_ ? reach_ : std::ranges::max(segments, {}, &Segment::count).count;
  }

 private:
  ConvertedCache* converted_;
  std::int64_t reach_;
  std::vector<std::int64_t> rows_;
  at::Tensor embeddings_;
  std::optional<LayerNorm> norm_;
};

// In v2, a convolution over the embeddings joins the first layer's output.
class Convolution {
 public:
  Convolution(const Config& config, Weights& weights, std::int64_t width)
      : size_(config.size("conv_kernel_size")),
        groups_(config.integer("conv_groups", 1)),
        activation_(config.activation("conv_act", "tanh")),
        weight_(
            weights.parameter("deberta.encoder.conv.conv.weight", {width, width / groups_, size_})),
        bias_(weights.parameter("deberta.encoder.conv.conv.bias", {width})),
        norm_(weights, "deberta.encoder.conv.LayerNorm", width, epsilon_of(config)) {}

  States forward(const States& embedded, const States& x) const {
    std::vector<at::Tensor> pieces;
    for (std::size_t i = 0; i < x.segments.size(); ++i) {
      const auto tokens =
          embedded.rows.narrow(0, embedded.segments[i].offset, embedded.segments[i].count);
      const auto mixed = at::conv1d(tokens.t(), weight_, bias_, 1, (size_ - 1) / 2, 1, groups_).t();
      pieces.push_back(mixed.narrow(0, x.segments[i].position, x.segments[i].count));
    }
    return {norm_.forward(plain::activate(at::cat(pieces).contiguous(), activation_), x.rows),
            x.segments};
  }

 private:
  std::int64_t size_;
  std::int64_t groups_;
  Activation activation_;
  at::Tensor weight_;
  at::Tensor bias_;
  LayerNorm norm_;
};

class Deberta : public Network {
 public:
  Deberta(const Config& config, Weights& weights)
      : width_(config.size("hidden_size")),
        max_tokens_(std::min(config.size("max_position_embeddings"), widest_window)),
        words_(weights, "deberta.embeddings.word_embeddings", config.size("vocab_size"), width_),
        embedding_norm_(weights, "deberta.embeddings.LayerNorm", width_, epsilon_of(config)),
        pooler_(Linear::exact(weights, "pooler.dense", width_, width_)),
        pooler_activation_(config.activation("pooler_hidden_act", "gelu")),
        classifier_(Linear::exact(weights, "classifier", width_, std::ssize(config.labels()))) {
    if (config.flag("position_biased_input", true)) {
      positions_.emplace(weights, "deberta.embeddings.position_embeddings",
                         config.size("max_position_embeddings"), width_);
    }
    if (const std::int64_t count = config.integer("type_vocab_size", 0); count > 0) {
      types_.emplace(weights, "deberta.embeddings.token_type_embeddings", count, width_);
    }
    if (config.flag("relative_attention", false)) relative_.emplace(config, weights, max_tokens_);
    if (config.integer("conv_kernel_size", 0) > 0) convolution_.emplace(config, weights, width_);
    for (std::int64_t i = 0; i < config.size("num_hidden_layers"); ++i) {
      add_layer(config, weights, "deberta.encoder.layer." + std::to_string(i));
    }
  }

  at::Tensor forward(const PackedBatch& batch) const override {
    auto sum = words_.forward(batch.ids);
    if (positions_) sum = sum.add(positions_->forward(batch.positions(0)));
    if (types_) sum = sum.add(types_->forward(batch.types));
    States x{embedding_norm_.forward(sum), batch.segments};
    for (const Layer& layer : layers_) {
      const States wanted = &layer == &layers_.back() ? x.first_tokens() : x;
      const States next = layer.blocks.feed_forward.forward(
          layer.blocks.attention.forward(wanted, x, tables_of(layer, batch)));
      x = convolution_ && &layer == &layers_.front() ? convolution_->forward(x, next) : next;
    }
    return classifier_.forward(pooler_.forward(x.rows, pooler_activation_));
  }

  std::int64_t max_tokens() const override { return max_tokens_; }

 private:
  struct Layer {
    std::string name;
    BertLayer blocks;
    std::optional<Linear> position_key;    // scored against a token's query ("c2p")
    std::optional<Linear> position_query;  // scored against a token's key ("p2c")
  };

  void add_layer(const Config& config, Weights& weights, const std::string& name) {
    const std::string prefix =
        name + (config.flag("share_att_key", false) ? ".attention.self." : ".attention.self.pos_");
    const auto projection = [&](const char* term, const char* role) -> std::optional<Linear> {
      if (!config.lists("pos_att_type", term)) return std::nullopt;
      if (!relative_) config.refuse("relative_attention");
      return Linear(weights, prefix + role, width_, width_);
    };
    layers_.push_back({name, BertLayer::load(config, weights, name, "_proj", epsilon_of(config)),
                       projection("c2p", "key_proj"), projection("p2c", "query_proj")});
  }

  RelativeTables tables_of(const Layer& layer, const PackedBatch& batch) const {
    if (!relative_) return {};
    const std::int64_t heads = layer.blocks.attention.heads;
    const std::int64_t reach = relative_->reach_for(batch.segments);
    return {relative_->table(layer.position_key, layer.name + ".relative_keys", heads, reach),
            relative_->table(layer.position_query, layer.name + ".relative_queries", heads, reach),
            {},
            reach};
  }

  std::int64_t width_;
  std::int64_t max_tokens_;
  Embedding words_;
  std::optional<Embedding> positions_;
  std::optional<Embedding> types_;
  LayerNorm embedding_norm_;
  std::optional<RelativePositions> relative_;
  std::optional<Convolution> convolution_;
  std::vector<Layer> layers_;
  Linear pooler_;
  Activation pooler_activation_;
  Linear classifier_;
};

}  // namespace

std::unique_ptr<Network> make_deberta(const Config& config, Weights& weights) {
  return std::make_unique<Deberta>(config, weights);
}

}  // namespace assay
