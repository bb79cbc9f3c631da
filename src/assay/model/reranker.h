#pragma once

#include <span>
#include <vector>

#include "assay/model/classifier.h"

namespace assay {

inline constexpr const char* default_reranker = "cross-encoder/ms-marco-MiniLM-L6-v2";

// A cross-encoder with one output: how well a passage answers a query.
class Reranker {
 public:
  explicit Reranker(const ModelSource& source);

  // For each pair of a query and a passage. Beyond the model's window, the best part counts.
  std::vector<float> scores(std::span<const TextPair> pairs) const;

 private:
  Classifier classifier_;
};

}  // namespace assay
