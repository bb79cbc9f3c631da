#pragma once

#include "assay/check/nli_labels.h"
#include "assay/check/verifier.h"

namespace assay {

// A classifier trained for natural language inference, with the evidence as its premise.
class NliVerifier : public BatchVerifier {
 public:
  explicit NliVerifier(const ModelSource& source);

  // Beyond the model's window, each part of a claim takes its best window of the evidence, and
  // the claim takes its weakest part.
  std::vector<Judgement> judge(std::span<const TextPair> pairs) const override;

 private:
  NliLabels labels_;  // first, so that a model of the wrong kind is refused before its download
  Classifier classifier_;
};

}  // namespace assay
