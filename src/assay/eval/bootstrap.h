// Intervals by the percentile bootstrap. Records of one group, such as the samples of a prompt,
// are drawn together.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace assay {

struct Figure {
  std::string name;
  std::optional<double> value;
  bool is_share = true;
};

// The same figures for any weights, of which each record has one.
using Meter = std::function<std::vector<Figure>(std::span<const double> weights)>;

struct MeteredSample {
  Meter meter;
  std::vector<std::size_t> groups;  // of each record, numbered from 0
};

struct Estimate : Figure {
  // Of the 95% interval. Absent for one group, or if the figure is undefined in most resamples.
  std::optional<double> low;
  std::optional<double> high;
};

std::vector<Estimate> estimates_of(const MeteredSample& sample, std::uint64_t seed);

// `one` less `other`, for the figures that both have. Each draw takes the same groups from both.
std::vector<Estimate> differences_of(const MeteredSample& one, const MeteredSample& other,
                                     std::uint64_t seed);

}  // namespace assay
