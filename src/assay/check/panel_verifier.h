#pragma once

#include "assay/check/verifier.h"

namespace assay {

// Several verifiers as one. Their errors differ, so their mean is right more often than any.
class PanelVerifier : public Verifier {
 public:
  explicit PanelVerifier(std::vector<std::unique_ptr<Verifier>> members)
      : members_(std::move(members)) {}

  Task<std::vector<Judgement>> ask(std::vector<TextPair> pairs) const override;

 private:
  std::vector<std::unique_ptr<Verifier>> members_;
};

// The support is the mean in log-odds, and the contradiction takes its mean share of the rest.
Judgement mean_of(std::span<const Judgement> judgements);

}  // namespace assay
