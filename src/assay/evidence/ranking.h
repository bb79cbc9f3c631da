#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "assay/evidence/library.h"

namespace assay {

struct Match {
  PassageRef passage;
  // The share of the claim's terms, by weight, that it has and no match before it has.
  double news = 0;
  bool is_of_another_year = false;  // by its title, than the claim is
};

// Up to `count` passages that share terms with `claim`, best first. Each next one is chosen mostly
// for the terms still missing, so the parts of a claim are found however far apart they lie.
std::vector<Match> rank_passages(std::span<const Shelf> shelves, std::string_view claim,
                                 std::size_t count);

// Up to `count` documents, each of another source, in which one passage has the claim's subject
// and nearly all of its words. It may restate the claim, or state it with another figure or name.
std::vector<Shelf> close_accounts(std::span<const Shelf> shelves, std::string_view claim,
                                  std::size_t count);

}  // namespace assay
