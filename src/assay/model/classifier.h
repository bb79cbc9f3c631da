#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "assay/model/hub/hub.h"
#include "assay/model/tokenizer.h"
#include "assay/tensor/nn/sequence_classifier.h"

namespace assay {

struct TextPair {
  std::string first;
  std::string second;

  auto operator<=>(const TextPair&) const = default;
};

// A model whose config has been read and accepted. Its large files may not be here yet.
struct ClassifierSource {
  // `model` is a folder or a Hugging Face id.
  static ClassifierSource open(const std::string& model, const HubOptions& hub,
                               const ComputeOptions& compute);

  std::string name;
  std::unique_ptr<ModelFiles> files;
  Config config;
  ComputeOptions compute;
};

// A model that gives a pair of texts one logit for each of its labels.
class Classifier {
 public:
  explicit Classifier(const ClassifierSource& source);

  const Tokenizer& tokenizer() const { return tokenizer_; }
  // The tokens that the two texts of a pair may have together.
  std::size_t room() const;

  // In input order. Equal pairs are computed once. A pair beyond room() is an Error, never cut.
  // Call it from one thread.
  std::vector<std::vector<float>> logits(std::span<const TextPair> pairs) const;

 private:
  Tokenizer tokenizer_;
  SequenceClassifier network_;
};

}  // namespace assay
