#include "assay/evidence/candidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <ranges>
#include <unordered_map>

#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t most_terms = 64;

void add_candidates(const Shelf& shelf, const ClaimTerms& terms,
                    std::vector<Candidate>& candidates) {
  struct InDocument {
    TermSet title = 0;
    TermSet section = 0;
  };
  const Library& library = *shelf.library;
  std::map<std::size_t, TermSet> in_passage;
  std::unordered_map<std::size_t, InDocument> in_document;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Library::Postings& postings = library.postings(terms[i]);
    const TermSet bit = TermSet{1} << i;
    for (const std::size_t document : postings.titles) in_document[document].title |= bit;
    for (const std::size_t document : postings.sections) in_document[document].section |= bit;
    for (const std::size_t passage : postings.passages) {
      const std::size_t document = library.passages()[passage].document;
      if (shelf.holds(document)) in_passage[passage] |= bit;
    }
  }
  const auto terms_of = [&](std::optional<std::size_t> passage) {
    const auto entry = passage ? in_passage.find(*passage) : in_passage.end();
    return entry == in_passage.end() ? 0 : entry->second;
  };
  for (const auto& [index, stated] : in_passage) {
    const PassageRef passage{&library, index};
    const InDocument& document = in_document[passage->document];
    TermSet above = document.title | document.section | terms_of(passage->lead_in);
    for (const std::size_t heading : headings_above(library.passages(), index))
      above |= terms_of(heading);
    // Every passage is about what its title says, so repeating that tells none from another.
    const TermSet own = stated & ~document.title;
    candidates.push_back({passage, own, above & ~own, document.title});
  }
}

// Each term counts by how near it stands, before or after.
void weigh_surroundings(std::span<Candidate> candidates, const ClaimTerms& terms) {
  std::vector<double> nearness(candidates.size());
  for (std::size_t term = 0; term < terms.size(); ++term) {
    const TermSet bit = TermSet{1} << term;
    std::ranges::fill(nearness, 0);
    const auto sweep = [&](auto order) {
      const Candidate* last = nullptr;
      for (const std::size_t i : order) {
        if ((candidates[i].reach() & bit) != 0) last = &candidates[i];
        if (last)
          nearness[i] = std::max(nearness[i], nearness_of(last->passage, candidates[i].passage));
      }
    };
    const auto forwards = std::views::iota(std::size_t{0}, candidates.size());
    sweep(forwards);
    sweep(forwards | std::views::reverse);
    for (const std::size_t i : forwards)
      candidates[i].share_around += terms.weight_of(bit) * nearness[i];
  }
}

}  // namespace

double nearness_of(PassageRef one, PassageRef other) {
  constexpr double page_bytes = 2000;
  if (one.library != other.library || one->document != other->document) return 0;
  const auto [first, second] = std::minmax(one->span.begin, other->span.begin);
  return page_bytes / std::max(static_cast<double>(second - first), page_bytes);
}

ClaimTerms::ClaimTerms(std::span<const Shelf> shelves, std::string_view claim) {
  std::vector<std::pair<double, std::string>> weighed;
  for (std::string& text : content_terms(claim)) {
    double all = 0;
    double having = 0;
    for (const Shelf& shelf : shelves) {
      all += static_cast<double>(shelf.library->passages().size());
      having += static_cast<double>(shelf.library->postings(text).passages.size());
    }
    weighed.emplace_back(std::log((all + 2) / (std::max(having, 1.0) + 0.5)), std::move(text));
  }
  std::ranges::stable_sort(weighed, std::greater(), [](const auto& term) { return term.first; });
  weighed.resize(std::min(weighed.size(), most_terms));
  double total = 0;
  for (const auto& [weight, text] : weighed) total += weight;
  for (auto& [weight, text] : weighed) {
    const TermSet bit = TermSet{1} << texts_.size();
    all_ |= bit;
    if (is_number(text)) (is_year(text) ? years_ : figures_) |= bit;
    weights_.push_back(weight / total);
    texts_.push_back(std::move(text));
  }
}

double ClaimTerms::weight_of(TermSet set) const {
  double weight = 0;
  for (; set != 0; set &= set - 1) weight += weights_[std::countr_zero(set)];
  return weight;
}

TermSet ClaimTerms::found_in(const std::vector<std::string>& terms) const {
  TermSet found = 0;
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    if (std::ranges::binary_search(terms, texts_[i])) found |= TermSet{1} << i;
  }
  return found;
}

std::vector<Candidate> find_candidates(std::span<const Shelf> shelves, const ClaimTerms& terms) {
  std::vector<Candidate> candidates;
  for (const Shelf& shelf : shelves) add_candidates(shelf, terms, candidates);
  weigh_surroundings(candidates, terms);
  return candidates;
}

}  // namespace assay
