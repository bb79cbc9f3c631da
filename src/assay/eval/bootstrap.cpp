#include "assay/eval/bootstrap.h"

#include <algorithm>
#include <cmath>
#include <random>

namespace assay {
namespace {

constexpr std::size_t resamples = 2000;

std::vector<Figure> figures_of(const MeteredSample& sample, std::span<const double> draws) {
  std::vector<double> weights;
  weights.reserve(sample.groups.size());
  for (const std::size_t group : sample.groups) weights.push_back(draws[group]);
  return sample.meter(weights);
}

double quantile(const std::vector<double>& sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return std::lerp(sorted[below], sorted[below + 1], place - std::floor(place));
}

std::size_t group_count(const MeteredSample& sample) {
  return sample.groups.empty() ? 0 : std::ranges::max(sample.groups) + 1;
}

// `meter` takes the times that each group is drawn.
std::vector<Estimate> resample(const Meter& meter, std::size_t groups, std::uint64_t seed) {
  std::vector<double> draws(groups, 1);
  std::vector<Estimate> estimates;
  for (Figure& figure : meter(draws)) estimates.push_back({std::move(figure)});
  if (groups < 2) return estimates;

  // The engine is the same everywhere, which the standard's distributions are not.
  std::mt19937_64 random(seed);
  std::vector<std::vector<double>> values(estimates.size());
  for (std::size_t round = 0; round < resamples; ++round) {
    std::ranges::fill(draws, 0);
    for (std::size_t i = 0; i < groups; ++i) ++draws[random() % groups];
    const std::vector<Figure> figures = meter(draws);
    for (std::size_t i = 0; i < figures.size(); ++i) {
      if (const std::optional<double> value = figures[i].value) values[i].push_back(*value);
    }
  }
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    if (!estimates[i].value || values[i].size() < resamples / 4) continue;
    std::ranges::sort(values[i]);
    estimates[i].low = quantile(values[i], 0.025);
    estimates[i].high = quantile(values[i], 0.975);
  }
  return estimates;
}

}  // namespace

std::vector<Estimate> estimates_of(const MeteredSample& sample, std::uint64_t seed) {
  return resample([&](std::span<const double> draws) { return figures_of(sample, draws); },
                  group_count(sample), seed);
}

std::vector<Estimate> differences_of(const MeteredSample& one, const MeteredSample& other,
                                     std::uint64_t seed) {
  const auto differences = [&](std::span<const double> draws) {
    const std::vector<Figure> others = figures_of(other, draws);
    std::vector<Figure> figures;
    for (Figure& figure : figures_of(one, draws)) {
      const auto match = std::ranges::find(others, figure.name, &Figure::name);
      if (match == others.end()) continue;
      const std::optional<double> less = match->value;
      figure.value = figure.value && less ? std::optional(*figure.value - *less) : std::nullopt;
      figures.push_back(std::move(figure));
    }
    return figures;
  };
  return resample(differences, std::max(group_count(one), group_count(other)), seed);
}

}  // namespace assay
