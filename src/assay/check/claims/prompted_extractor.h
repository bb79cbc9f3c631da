#pragma once

#include "assay/check/claims/extractor.h"
#include "assay/model/generator/prompts.h"

namespace assay {

enum class ClaimStyle {
  verifiable,  // VeriScore's: claims that stand alone, read with the sentences around them
  atomic,      // FActScore's: the smallest facts of a sentence read alone
};

// The sentences that VeriScore shows before sentence `focus` of `count`.
std::vector<std::size_t> sentences_before(std::size_t focus, std::size_t count, bool has_question);

// What a response answers: the end of the chat or of the prompt, or else its title.
std::string question_of(const Response& response);

// A language model, asked once for each sentence. If its window is too short it gets the sentence
// alone, and then halves of it.
class PromptedExtractor : public Extractor {
 public:
  PromptedExtractor(PromptedModel model, ClaimStyle style) : model_(model), style_(style) {}

  PendingClaims start(const Response& response) const override;

 private:
  struct Window;

  Task<std::vector<std::string>> texts_in(Window window) const;
  Task<std::vector<Claim>> claims_in(Window window, Claim place) const;

  PromptedModel model_;
  ClaimStyle style_;
};

}  // namespace assay
