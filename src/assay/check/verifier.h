#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "assay/async/batcher.h"
#include "assay/check/catalogue.h"
#include "assay/model/classifier.h"
#include "assay/model/generator/prompts.h"
#include "assay/text/language.h"

namespace assay {

// Probabilities. What is left of 1 is that the evidence does not settle the claim.
struct Judgement {
  double support = 0;
  double contradiction = 0;
  std::string reasoning;
};

class Verifier {
 public:
  virtual ~Verifier() = default;
  // One judgement for each pair of evidence and claim, in input order. Long text is read in parts,
  // never cut.
  virtual Task<std::vector<Judgement>> ask(std::vector<TextPair> pairs) const = 0;
  // True if it does best with pages of evidence at once, and not a few sentences.
  virtual bool reads_at_length() const { return false; }
  // True also if the language is not known, or its own are not.
  bool knows(const std::optional<Language>& language) const;

  CheckerEntry entry;
};

// One that computes on the loop's thread, on the pairs of all who wait for it.
class BatchVerifier : public Verifier {
 public:
  Task<std::vector<Judgement>> ask(std::vector<TextPair> pairs) const final {
    return batcher_.submit(std::move(pairs));
  }
  virtual std::vector<Judgement> judge(std::span<const TextPair> pairs) const = 0;

 private:
  mutable Batcher<TextPair, Judgement> batcher_{
      [this](std::span<const TextPair> pairs) { return judge(pairs); }};
};

inline constexpr const char* default_verifier = "assay/checker-balanced";

struct VerifierOptions {
  ModelOptions models;
  Catalogue catalogue;
  bool with_rules = true;  // for figures and negation
};

// `model` is "lexical", a panel of the catalogue, or the folder or id of a classifier or its
// adapter.
std::unique_ptr<Verifier> load_verifier(const std::string& model = default_verifier,
                                        const VerifierOptions& options = {});

}  // namespace assay
