#include "assay/check/panel_verifier.h"

#include <algorithm>

#include "assay/async/together.h"

namespace assay {
namespace {

// The support is the mean in log-odds, and the contradiction takes its mean share of the rest.
Judgement mean_of(std::span<const Judgement> judgements) {
  const auto count = static_cast<double>(judgements.size());
  double odds = 0;
  double share = 0;
  for (const Judgement& each : judgements) {
    odds += log_odds(each.support) / count;
    if (each.support < 1) share += std::min(each.contradiction / (1 - each.support), 1.0) / count;
  }
  Judgement mean{logistic(odds), logistic(-odds) * share};
  // A remark says why support was taken back.
  for (const Judgement& each : judgements) {
    if (mean.support < 0.5 && mean.reasoning.empty()) mean.reasoning = each.reasoning;
  }
  return mean;
}

}  // namespace

Task<std::vector<Judgement>> PanelVerifier::ask(std::vector<TextPair> pairs) const {
  std::vector<Task<std::vector<Judgement>>> asking;
  asking.reserve(members_.size());
  for (const auto& member : members_) asking.push_back(member->ask(pairs));
  const std::vector<std::vector<Judgement>> by_member = co_await all_of(std::move(asking));
  std::vector<Judgement> means;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    std::vector<Judgement> of_pair;
    of_pair.reserve(by_member.size());
    for (const std::vector<Judgement>& all : by_member) of_pair.push_back(all[pair]);
    means.push_back(mean_of(of_pair));
  }
  co_return means;
}

}  // namespace assay
