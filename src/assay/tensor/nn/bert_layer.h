#pragma once

#include <string>

#include "assay/tensor/nn/blocks.h"
#include "assay/tensor/nn/config.h"

namespace assay {

// An encoder layer under BERT's names and config keys, which DeBERTa took over.
struct BertLayer {
  // `projection` ends the names of the query, key and value layers: "" or "_proj".
  static BertLayer load(const Config& config, Weights& weights, const std::string& name,
                        const std::string& projection, double epsilon);

  AttentionBlock attention;
  FeedForwardBlock feed_forward;
};

}  // namespace assay
