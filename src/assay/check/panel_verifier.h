#pragma once

#include "assay/check/verifier.h"

namespace assay {

// Several verifiers as one, by the mean of their judgements.
class PanelVerifier : public Verifier {
 public:
  explicit PanelVerifier(std::vector<std::unique_ptr<Verifier>> members)
      : members_(std::move(members)) {}

  Task<std::vector<Judgement>> ask(std::vector<TextPair> pairs) const override;

 private:
  std::vector<std::unique_ptr<Verifier>> members_;
};

}  // namespace assay
