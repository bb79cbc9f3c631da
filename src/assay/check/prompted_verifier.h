#pragma once

#include "assay/check/verifier.h"

namespace assay {

// A language model that chooses among true, false and unknown.
class PromptedVerifier : public Verifier {
 public:
  PromptedVerifier(PromptedModel model, bool with_reasoning)
      : model_(model), with_reasoning_(with_reasoning) {}

  // Evidence beyond the model's window is read in overlapping parts. The one that supports the
  // claim counts, or else the one that contradicts it most.
  Task<std::vector<Judgement>> ask(std::vector<TextPair> pairs) const override;
  bool reads_at_length() const override { return true; }

 private:
  Task<Judgement> judge(TextPair pair) const;

  PromptedModel model_;
  bool with_reasoning_;
};

}  // namespace assay
