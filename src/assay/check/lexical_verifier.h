#pragma once

#include "assay/check/verifier.h"

namespace assay {

// The baseline without a model: the share of a claim's terms that the evidence has. A claim that
// otherwise matches is contradicted by another number, or by a negation on one side only.
class LexicalVerifier : public BatchVerifier {
 public:
  std::vector<Judgement> judge(std::span<const TextPair> pairs) const override;
};

}  // namespace assay
