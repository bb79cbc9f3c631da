#include "assay/tensor/nn/bert_layer.h"

namespace assay {

BertLayer BertLayer::load(const Config& config, Weights& weights, const std::string& name,
                          const std::string& projection, double epsilon) {
  const std::int64_t width = config.size("hidden_size");
  const std::int64_t inner = config.size("intermediate_size");
  return {{.query = {weights, name + ".attention.self.query" + projection, width, width},
           .key = {weights, name + ".attention.self.key" + projection, width, width},
           .value = {weights, name + ".attention.self.value" + projection, width, width},
           .output = {weights, name + ".attention.output.dense", width, width},
           .norm = {weights, name + ".attention.output.LayerNorm", width, epsilon},
           .heads = config.heads("num_attention_heads", width),
           .tuned = weights.tuned()},
          {.up = {weights, name + ".intermediate.dense", width, inner},
           .down = {weights, name + ".output.dense", inner, width},
           .norm = {weights, name + ".output.LayerNorm", width, epsilon},
           .activation = config.activation("hidden_act", "gelu")}};
}

}  // namespace assay
