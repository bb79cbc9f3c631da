// The two halves of a post-norm transformer layer: a sublayer, its residual, then a layer norm.
#pragma once

#include <vector>

#include "assay/tensor/nn/layers.h"

namespace assay {

// The hidden states of a packed batch.
struct States {
  at::Tensor rows;  // [tokens, width]
  std::vector<Segment> segments;

  // One row of each sequence. A classifier reads no other, so its last layer computes no other.
  States first_tokens() const;
  States last_tokens() const;
};

struct AttentionBlock {
  Linear query;
  Linear key;
  Linear value;
  Linear output;
  LayerNorm norm;
  std::int64_t heads;
  bool tuned;
  bool causal = false;

  // The new states of `x`, which attends to `memory`.
  States forward(const States& x, const States& memory, const RelativeTables& relative = {}) const;
};

struct FeedForwardBlock {
  Linear up;
  Linear down;
  LayerNorm norm;
  Activation activation;

  States forward(const States& x) const;
};

}  // namespace assay
