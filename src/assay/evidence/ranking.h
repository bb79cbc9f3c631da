#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "assay/evidence/library.h"

namespace assay {

struct PassageRef {
  const Library* library = nullptr;
  std::size_t index = 0;

  const Passage& operator*() const { return library->passages()[index]; }
  const Passage* operator->() const { return &**this; }
  const Document& document() const { return library->documents()[(**this).document]; }
  PassageRef sibling(std::size_t other) const { return {library, other}; }
  bool operator==(const PassageRef&) const = default;
};

struct Match {
  PassageRef passage;
  // The share of the claim's terms, by weight, that it has and no match before it has.
  double news = 0;
};

// Up to `count` passages that share terms with `claim`, best first. Each next one is chosen mostly
// for the terms still missing, so the parts of a claim are found however far apart they lie.
std::vector<Match> rank_passages(std::span<const Library* const> libraries, std::string_view claim,
                                 std::size_t count);

}  // namespace assay
