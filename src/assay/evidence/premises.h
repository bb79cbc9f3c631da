#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "assay/evidence/ranking.h"

namespace assay {

// What a verifier reads beside a claim.
struct Premise {
  std::string text;                 // passages in their own order, under their titles
  std::vector<PassageRef> quotes;   // those that bear on the claim, best first
  bool shares_terms = true;         // false if the documents' openings stand in for a match
  bool is_of_another_year = false;  // by its title, so that it settles nothing about the claim
};

// How much of the evidence one premise takes in.
struct Scope {
  std::size_t matches = 0;
  double least_news = 0;  // what a match after the first must add
  std::size_t bytes = 0;  // matches stop here
  std::size_t bytes_with_neighbours = 0;
  std::size_t bytes_read_whole = 0;  // evidence this short is the premise, the same for every claim
};

// The premises to try in turn, from the narrowest. None if the shelves hold no text.
std::vector<Premise> select_premises(std::span<const Shelf> shelves, std::string_view claim,
                                     std::span<const Scope> scopes);

}  // namespace assay
