// Near-duplicates, by the Jaccard overlap of word 3-grams.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace assay {

// Sorted hashes of a text's runs of words, whatever their case and punctuation. A shorter text is
// one run.
using Shingles = std::vector<std::uint64_t>;

Shingles shingles_of(std::string_view text, std::size_t run = 3);
double jaccard_of(const Shingles& one, const Shingles& other);

// Finds all that are alike without comparing every pair: two such texts must share one of their
// rarest shingles.
class SimilarTexts {
 public:
  // `texts` outlives this. None can be found until it is added.
  SimilarTexts(std::span<const Shingles> texts, double least_overlap);

  void add(std::size_t text);
  // Those that were added and are like it, in order.
  std::vector<std::size_t> like(std::size_t text) const;

 private:
  Shingles rarest_of(std::size_t text) const;

  std::span<const Shingles> texts_;
  double least_overlap_;
  std::unordered_map<std::uint64_t, std::size_t> counts_;
  std::unordered_map<std::uint64_t, std::vector<std::size_t>> holders_;
};

}  // namespace assay
