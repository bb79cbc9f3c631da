#include "assay/tensor/rollout/sampler.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "assay/base/error.h"
#include "assay/tensor/kernels/simd_decoder.h"

namespace assay {
namespace {

constexpr auto run = static_cast<std::size_t>(simd::weights_per_sum);

// In proportion to the probabilities. The likeliest token has 1.
struct TokenWeights {
  std::vector<float> each;
  std::vector<float> runs;  // the sums of `run` at a time, which let most tokens be passed over
  double total = 0;
};

const TokenWeights& weights_of(std::span<const float> logits, float highest, double temperature) {
  constexpr double coldest = 1e-6;
  thread_local TokenWeights weights;
  weights.each.resize(logits.size());
  weights.runs.resize((logits.size() + run - 1) / run);
  simd::softmax_weights(logits.data(), std::ssize(logits), highest,
                        static_cast<float>(1 / std::max(temperature, coldest)), weights.each.data(),
                        weights.runs.data());
  weights.total = std::accumulate(weights.runs.begin(), weights.runs.end(), 0.0);
  return weights;
}

// The item within whose weight `mass` falls, and what is then left of `mass`.
template <typename Items, typename WeightOf = std::identity>
std::size_t place_of(const Items& items, double& mass, WeightOf weight_of = {}) {
  std::size_t last = 0;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const float weight = std::invoke(weight_of, items[i]);
    if (mass < weight) return i;
    mass -= weight;
    if (weight > 0) last = i;
  }
  return last;
}

struct Candidate {
  float weight;
  std::uint32_t token;

  bool operator<(const Candidate& other) const {
    return weight != other.weight ? weight > other.weight : token < other.token;
  }
};

double mass_of(std::span<const Candidate> candidates) {
  double mass = 0;
  for (const Candidate& candidate : candidates) mass += candidate.weight;
  return mass;
}

// Some of the likeliest tokens: at least `count` of them, or those of at least `mass`.
std::vector<Candidate> likeliest(const TokenWeights& weights, std::size_t count, double mass) {
  std::vector<Candidate> candidates;
  for (const float floor : {1e-2F, 1e-3F, 1e-4F, 1e-6F, 1e-9F, 0.F}) {
    candidates.clear();
    for (std::size_t i = 0; i < weights.runs.size(); ++i) {
      if (weights.runs[i] <= floor) continue;
      for (std::size_t token = i * run; token < std::min(weights.each.size(), (i + 1) * run);
           ++token) {
        if (weights.each[token] > floor)
          candidates.push_back({weights.each[token], static_cast<std::uint32_t>(token)});
      }
    }
    if (count > 0 ? candidates.size() >= count : mass_of(candidates) >= mass) break;
  }
  return candidates;
}

// Keeps the fewest of the likeliest that reach `mass`, by halving, in linear time.
void keep_mass(std::vector<Candidate>& candidates, double mass) {
  auto begin = candidates.begin();
  auto end = candidates.end();
  while (end - begin > 1) {
    const auto middle = begin + (end - begin) / 2;
    std::nth_element(begin, middle, end);
    if (const double first_half = mass_of({begin, middle}); first_half >= mass) {
      end = middle;
    } else {
      mass -= first_half;
      begin = middle;
    }
  }
  candidates.erase(end, candidates.end());
}

std::uint64_t mixed(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

}  // namespace

// SplitMix64, which can give any step of a stream at once.
double random_fraction(std::uint64_t seed, std::uint64_t step) {
  return static_cast<double>(mixed(mixed(seed) + (step + 1) * 0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
}

TokenOdds::TokenOdds(std::span<const float> logits)
    : logits_(logits), likeliest_(simd::highest_at(logits.data(), std::ssize(logits))) {
  if (likeliest_ < 0)
    throw Error("the model's output is not a number; try --precision f32, or another model");
}

std::int64_t TokenOdds::draw(const Sampling& sampling, double fraction) const {
  if (sampling.temperature == 0) return likeliest_;
  const TokenWeights& weights = weights_of(logits_, logits_[likeliest_], sampling.temperature);
  if (sampling.top_k == 0 && sampling.top_p >= 1) {
    double mass = fraction * weights.total;
    const std::size_t first = run * place_of(weights.runs, mass);
    const auto within =
        std::span(weights.each).subspan(first, std::min(run, logits_.size() - first));
    return static_cast<std::int64_t>(first + place_of(within, mass));
  }
  auto candidates = likeliest(weights, sampling.top_k, sampling.top_p * weights.total);
  if (sampling.top_k > 0 && sampling.top_k < candidates.size()) {
    const auto end = candidates.begin() + static_cast<std::ptrdiff_t>(sampling.top_k);
    std::nth_element(candidates.begin(), end, candidates.end());
    candidates.erase(end, candidates.end());
  }
  if (sampling.top_p < 1)
    keep_mass(candidates,
              sampling.top_p * (sampling.top_k > 0 ? mass_of(candidates) : weights.total));
  double mass = fraction * mass_of(candidates);
  return candidates[place_of(candidates, mass, &Candidate::weight)].token;
}

float TokenOdds::log_probability(std::int64_t token, double temperature) const {
  const float highest = logits_[likeliest_];
  return (logits_[token] - highest) / static_cast<float>(temperature) -
         static_cast<float>(std::log(weights_of(logits_, highest, temperature).total));
}

}  // namespace assay
