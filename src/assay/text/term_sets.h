#pragma once

#include <algorithm>
#include <iterator>
#include <string>
#include <vector>

namespace assay {

using Terms = std::vector<std::string>;  // sorted, and distinct

inline Terms without(const Terms& terms, const Terms& others) {
  Terms rest;
  std::ranges::set_difference(terms, others, std::back_inserter(rest));
  return rest;
}

inline Terms shared(const Terms& one, const Terms& other) {
  Terms both;
  std::ranges::set_intersection(one, other, std::back_inserter(both));
  return both;
}

inline std::size_t count_shared(const Terms& one, const Terms& other) {
  return std::ranges::count_if(
      one, [&](const std::string& term) { return std::ranges::binary_search(other, term); });
}

}  // namespace assay
