#pragma once

#include <optional>

#include "assay/tensor/kernels/decoder_ops.h"
#include "assay/tensor/kernels/kv_cache.h"
#include "assay/tensor/nn/batch.h"
#include "assay/tensor/nn/decoder_config.h"
#include "assay/tensor/nn/layers.h"

namespace assay {

// Llama, Qwen2 and Qwen3. One definition serves inference and training.
class Decoder {
 public:
  Decoder(DecoderConfig config, Weights& weights);

  KvCache make_cache() const;

  // The logits of the wanted rows. Without a cache, each segment is a whole sequence, and the plain
  // back end gives gradients.
  at::Tensor forward(const DecoderBatch& batch, KvCache* cache) const;

 private:
  struct Layer {
    RmsNorm before_attention;
    Linear query_key_value;
    RmsNorm query_norm;
    RmsNorm key_norm;
    Linear output;
    RmsNorm before_mlp;
    Linear gate_up;
    Linear down;
  };

  Layer make_layer(const std::string& name) const;
  RmsNorm make_norm(const std::string& name, std::int64_t width) const;
  at::Tensor turns_for(const DecoderBatch& batch) const;
  at::Tensor attend(std::int64_t index, const at::Tensor& x, const at::Tensor& turns,
                    const DecoderBatch& batch, KvCache* cache) const;

  DecoderConfig config_;
  Weights* weights_;
  Embedding embedding_;
  std::vector<Layer> layers_;
  RmsNorm final_norm_;
  Linear head_;
};

}  // namespace assay
