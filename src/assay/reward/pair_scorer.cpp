#include "assay/reward/pair_scorer.h"

#include <algorithm>

#include "assay/model/generator/reward_decoder.h"
#include "assay/reward/substance.h"

namespace assay {
namespace {

float overlap_score(const TextPair& pair) {
  constexpr float full_score = 9;
  const Terms wanted = telling_terms(pair.first);
  if (wanted.empty()) return full_score;
  const float share = static_cast<float>(count_shared(wanted, telling_terms(pair.second))) /
                      static_cast<float>(wanted.size());
  return full_score * (2 * share - 1);
}

}  // namespace

std::shared_ptr<const PairScorer> load_scorer(const std::string& model,
                                              const ModelOptions& options) {
  if (model == "lexical") {
    return std::make_shared<PairScorer>([](std::span<const TextPair> pairs) {
      std::vector<float> scores(pairs.size());
      std::ranges::transform(pairs, scores.begin(), overlap_score);
      return scores;
    });
  }
  if (is_reward_decoder(model, options.hub)) {
    const auto decoder = std::make_shared<RewardDecoder>(model, options);
    return std::make_shared<PairScorer>(
        [decoder](std::span<const TextPair> pairs) { return decoder->scores(pairs); });
  }
  const auto reranker =
      std::make_shared<Reranker>(ModelSource::open(model, options.hub, options.compute));
  return std::make_shared<PairScorer>(
      [reranker](std::span<const TextPair> pairs) { return reranker->scores(pairs); });
}

}  // namespace assay
