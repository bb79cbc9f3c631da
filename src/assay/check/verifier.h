#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "assay/model/classifier.h"

namespace assay {

// Probabilities. What is left of 1 is that the evidence does not settle the claim.
struct Judgement {
  double support = 0;
  double contradiction = 0;
};

class Verifier {
 public:
  virtual ~Verifier() = default;
  // One judgement for each pair of evidence and claim, in input order. Long text is windowed,
  // never cut. Call it from one thread.
  virtual std::vector<Judgement> judge(std::span<const TextPair> pairs) const = 0;
};

inline constexpr const char* default_verifier = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";

struct VerifierOptions {
  std::string model = default_verifier;  // "lexical", a folder or a Hugging Face id
  ModelOptions models;
};

std::unique_ptr<Verifier> load_verifier(const VerifierOptions& options);

}  // namespace assay
