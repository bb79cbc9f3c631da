#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "assay/evidence/library.h"

namespace assay {

// Bit i stands for term i of a claim.
using TermSet = std::uint64_t;

// The weightiest terms of a claim, by BM25's inverse frequency. The weights add up to 1.
class ClaimTerms {
 public:
  ClaimTerms(std::span<const Shelf> shelves, std::string_view claim);

  std::size_t size() const { return texts_.size(); }
  const std::string& operator[](std::size_t i) const { return texts_[i]; }
  double weight_of(TermSet set) const;
  // Those that are among `terms`, which are sorted.
  TermSet found_in(const std::vector<std::string>& terms) const;
  TermSet all() const { return all_; }
  TermSet years() const { return years_; }
  // The numbers that are not years.
  TermSet figures() const { return figures_; }

 private:
  std::vector<std::string> texts_;
  std::vector<double> weights_;
  TermSet all_ = 0;
  TermSet years_ = 0;
  TermSet figures_ = 0;
};

// A passage that shares terms with a claim.
struct Candidate {
  PassageRef passage;
  TermSet own = 0;    // in it, and not in its document's title
  TermSet above = 0;  // in the title, the headings or the lead-in
  TermSet title = 0;
  double share_around = 0;  // of the claim, by weight, that stands in or near it

  TermSet reach() const { return own | above; }
};

// 1 within about a page of each other, less the further apart, and 0 in two documents.
double nearness_of(PassageRef one, PassageRef other);

// In the order of the shelves and their passages.
std::vector<Candidate> find_candidates(std::span<const Shelf> shelves, const ClaimTerms& terms);

}  // namespace assay
