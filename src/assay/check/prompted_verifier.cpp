#include "assay/check/prompted_verifier.h"

#include <algorithm>

#include "assay/async/together.h"
#include "assay/text/pieces.h"

namespace assay {
namespace {

constexpr std::size_t shortest_part = 200;

// The first three fifths and the last three, so that no sentence at the middle is lost.
std::vector<TextPair> overlapping_halves(const TextPair& pair) {
  const std::vector<Span> pieces = cut_into_pieces(pair.first, pair.first.size() / 5 + 4);
  const Span middle = pieces[pieces.size() / 2];
  return {{pair.first.substr(0, middle.end), pair.second},
          {pair.first.substr(middle.begin), pair.second}};
}

}  // namespace

Task<Judgement> PromptedVerifier::judge(TextPair pair) const {
  try {
    Task<Choice> choosing = model_.choose(with_reasoning_ ? "verify-reasoning" : "verify",
                                          {{"evidence", pair.first}, {"claim", pair.second}},
                                          {"true", "false", "unknown"}, with_reasoning_);
    const Choice choice = co_await choosing;
    co_return Judgement{choice.probabilities[0], choice.probabilities[1], choice.reasoning};
  } catch (const TooLong&) {
    if (pair.first.size() < shortest_part) throw;
  }
  const std::vector<Judgement> parts = co_await ask(overlapping_halves(pair));
  const Judgement& best = *std::ranges::max_element(parts, {}, &Judgement::support);
  co_return best.support >= 0.5 ? best
                                : *std::ranges::max_element(parts, {}, &Judgement::contradiction);
}

Task<std::vector<Judgement>> PromptedVerifier::ask(std::vector<TextPair> pairs) const {
  std::vector<Task<Judgement>> judgements;
  judgements.reserve(pairs.size());
  for (TextPair& pair : pairs) judgements.push_back(judge(std::move(pair)));
  return all_of(std::move(judgements));
}

}  // namespace assay
