// The steps that SAFE (arXiv:2403.18802) takes between finding a claim and judging it.
#pragma once

#include "assay/check/claims/extractor.h"
#include "assay/check/retrieval.h"
#include "assay/model/generator/prompts.h"

namespace assay {

struct SafeOptions {
  PromptedModel model;
  bool revises = false;
  bool filters = false;
  std::size_t search_steps = 0;  // 0 searches for the claim itself
};

// These two show the model the whole response, or as much around the claim as its window holds.

// The claim, with names for its pronouns and vague phrases.
Task<std::string> revised(const PromptedModel& model, const Response& response, const Claim& claim);
// Any claim is, if there is no question.
Task<bool> is_relevant(const PromptedModel& model, const Response& response, const Claim& claim);

// In each step the model sees what has been found, and writes a query.
Task<Retrieved> retrieve_in_steps(const SafeOptions& options, Sources sources, Query claim);

}  // namespace assay
