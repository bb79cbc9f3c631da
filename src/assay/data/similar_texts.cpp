#include "assay/data/similar_texts.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "assay/base/hash.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr double overlap_slack = 1e-9;

// Each character of Chinese or Japanese is one.
std::vector<std::uint64_t> word_hashes(std::string_view text) {
  std::vector<std::uint64_t> words;
  const auto is_gap = [](char32_t code) { return !scan::is_alnum(code); };
  const auto is_spaced = [](char32_t code) {
    return scan::is_alnum(code) && !scan::is_unspaced(code);
  };
  for (std::size_t at = scan::skip(text, 0, is_gap); at < text.size();) {
    const std::size_t end =
        std::max(scan::skip(text, at, is_spaced), at + scan::char_at(text, at).size);
    words.push_back(hash64(wording_of(text.substr(at, end - at))));
    at = scan::skip(text, end, is_gap);
  }
  return words;
}

}  // namespace

Shingles shingles_of(std::string_view text, std::size_t run) {
  const std::vector<std::uint64_t> words = word_hashes(text);
  run = std::min(run, words.size());
  std::set<std::uint64_t> runs;
  for (std::size_t first = 0; first + run <= words.size(); ++first) {
    const auto bytes = std::as_bytes(std::span(words).subspan(first, run));
    runs.insert(hash64({reinterpret_cast<const char*>(bytes.data()), bytes.size()}));
  }
  return {runs.begin(), runs.end()};
}

double jaccard_of(const Shingles& one, const Shingles& other) {
  Shingles shared;
  std::ranges::set_intersection(one, other, std::back_inserter(shared));
  return static_cast<double>(shared.size()) /
         static_cast<double>(one.size() + other.size() - shared.size());
}

SimilarTexts::SimilarTexts(std::span<const Shingles> texts, double least_overlap)
    : texts_(texts), least_overlap_(least_overlap - overlap_slack) {
  for (const std::uint64_t shingle : std::views::join(texts)) ++counts_[shingle];
}

Shingles SimilarTexts::rarest_of(std::size_t text) const {
  Shingles shingles = texts_[text];
  std::ranges::stable_sort(shingles, {}, [&](std::uint64_t each) { return counts_.at(each); });
  const auto must_share =
      static_cast<std::size_t>(std::ceil(least_overlap_ * static_cast<double>(shingles.size())));
  shingles.resize(shingles.size() + 1 - std::max<std::size_t>(must_share, 1));
  return shingles;
}

void SimilarTexts::add(std::size_t text) {
  for (const std::uint64_t shingle : rarest_of(text)) holders_[shingle].push_back(text);
}

std::vector<std::size_t> SimilarTexts::like(std::size_t text) const {
  std::set<std::size_t> others;
  for (const std::uint64_t shingle : rarest_of(text)) {
    if (const auto found = holders_.find(shingle); found != holders_.end())
      others.insert(found->second.begin(), found->second.end());
  }
  std::erase_if(others, [&](std::size_t other) {
    return jaccard_of(texts_[text], texts_[other]) < least_overlap_;
  });
  return {others.begin(), others.end()};
}

}  // namespace assay
