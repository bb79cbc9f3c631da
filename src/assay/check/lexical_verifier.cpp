#include "assay/check/lexical_verifier.h"

#include <algorithm>

#include "assay/text/sentences.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr double even_share = 0.7;  // of terms, at which support is 0.5
constexpr double steepness = 8;
constexpr double share_of_restatement = 0.6;

double share_found(const Terms& claim, const Terms& evidence) {
  if (claim.empty()) return 0;
  return 1 -
         static_cast<double>(without(claim, evidence).size()) / static_cast<double>(claim.size());
}

// True if the sentence closest to the claim restates it, with the opposite sign.
bool differs_in_negation(const TextPair& pair, const Terms& claim) {
  double best = share_of_restatement;
  bool differs = false;
  for (const Span span : split_sentences(pair.first)) {
    const std::string_view sentence = span.of(pair.first);
    const Terms terms = content_terms(sentence);
    // Both ways, since a long sentence may negate something else.
    const double closeness = std::min(share_found(claim, terms), share_found(terms, claim));
    if (closeness < best) continue;
    best = closeness;
    differs = is_negated(sentence) != is_negated(pair.second);
  }
  return differs;
}

Judgement judge_one(const TextPair& pair) {
  const Terms evidence = content_terms(pair.first);
  const Terms claim = content_terms(pair.second);
  const auto likelihood = [&](const Terms& terms) {
    return logistic(steepness * (share_found(terms, evidence) - even_share));
  };
  constexpr double doubt = 0.1;  // the support that is left to a claim with a clear fault
  const double overlap = likelihood(claim);
  if (differs_in_negation(pair, claim)) return {doubt * overlap, 1 - doubt};
  if (std::ranges::none_of(without(claim, evidence), is_number)) return {overlap, 0};

  Terms words = claim;
  std::erase_if(words, is_number);
  const bool has_another_number = std::ranges::any_of(without(evidence, claim), is_number);
  return {doubt * overlap, has_another_number ? (1 - doubt) * likelihood(words) : 0};
}

}  // namespace

std::vector<Judgement> LexicalVerifier::judge(std::span<const TextPair> pairs) const {
  std::vector<Judgement> judgements;
  std::ranges::transform(pairs, std::back_inserter(judgements), judge_one);
  return judgements;
}

}  // namespace assay
