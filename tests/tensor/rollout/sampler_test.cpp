#include "assay/tensor/rollout/sampler.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>
#include <numeric>
#include <random>

#include "assay/base/error.h"

namespace assay::test {
namespace {

// By a full sort.
std::vector<double> plain_probabilities(const std::vector<float>& logits,
                                        const Sampling& sampling) {
  std::vector<std::size_t> order(logits.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return logits[i]; });
  if (sampling.top_k > 0) order.resize(std::min(order.size(), sampling.top_k));
  const auto weight = [&](std::size_t i) {
    return std::exp((logits[i] - logits[order[0]]) / sampling.temperature);
  };
  double total = 0;
  for (const std::size_t i : order) total += weight(i);
  std::vector<double> probabilities(logits.size());
  double kept = 0;
  for (const std::size_t i : order) {
    kept += probabilities[i] = weight(i);
    if (kept >= sampling.top_p * total) break;
  }
  for (double& probability : probabilities) probability /= kept;
  return probabilities;
}

RC_GTEST_PROP(Sampler, DrawsAsAFullSortWould, (unsigned seed)) {
  std::mt19937 random(seed);
  std::vector<float> logits(1 + random() % 200);
  for (float& logit : logits) logit = std::normal_distribution<float>(0, 3)(random);
  const Sampling sampling{*rc::gen::element(0.3, 1.0, 4.0),
                          *rc::gen::element<std::size_t>(0, 1, 7, 500),
                          *rc::gen::element(0.0, 0.5, 0.93, 1.0)};
  constexpr int steps = 500;
  const TokenOdds odds(logits);
  std::vector<double> shares(logits.size());
  for (int step = 0; step < steps; ++step)
    shares.at(odds.draw(sampling, (step + 0.5) / steps)) += 1.0 / steps;
  const std::vector<double> wanted = plain_probabilities(logits, sampling);
  for (std::size_t i = 0; i < logits.size(); ++i)
    RC_ASSERT(std::abs(shares[i] - wanted[i]) <= (wanted[i] > 0 ? 1.01 / steps : 0));
}

TEST(Sampler, GivesTheModelsOwnLogProbabilities) {
  const std::vector<float> logits = {0, 2, 1};
  EXPECT_NEAR(TokenOdds(logits).log_probability(1), -0.407606, 1e-5);
  EXPECT_EQ(TokenOdds(logits).draw({}, 0.99), 1);
  const std::vector<float> broken = {0, NAN, 1};
  EXPECT_THROW(TokenOdds{broken}, Error);
}

TEST(Sampler, NeighbouringStreamsAreEvenAndUnrelated) {
  constexpr int steps = 20'000;
  double mean = 0;
  double covariance = 0;
  for (int step = 0; step < steps; ++step) {
    mean += random_fraction(1, step) / steps;
    covariance += (random_fraction(1, step) - 0.5) * (random_fraction(2, step) - 0.5) / steps;
  }
  EXPECT_NEAR(mean, 0.5, 0.01);
  EXPECT_NEAR(covariance, 0, 0.003);
}

}  // namespace
}  // namespace assay::test
