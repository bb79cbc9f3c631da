#include "assay/evidence/candidates.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t most_terms = 64;

// The terms that each of `count` passages or documents has, by one kind of postings.
std::vector<TermSet> terms_by_place(const Library& library, const ClaimTerms& terms,
                                    std::vector<std::uint32_t> Library::Postings::* places,
                                    std::size_t count) {
  std::vector<TermSet> sets(count);
  for (std::size_t i = 0; i < terms.size(); ++i) {
    for (const std::size_t place : library.postings(terms[i]).*places)
      sets[place] |= TermSet{1} << i;
  }
  return sets;
}

// A claim's commonest terms would bring in most of a large library. So its terms choose documents,
// the rarest first, until there are enough.
std::vector<bool> likely_documents(const Shelf& shelf, const ClaimTerms& terms) {
  constexpr std::size_t enough = 500;
  const Library& library = *shelf.library;
  std::vector<bool> is_likely(library.documents().size());
  std::size_t count = 0;
  const auto choose = [&](std::size_t document) {
    if (is_likely[document] || !shelf.holds(document)) return;
    is_likely[document] = true;
    ++count;
  };
  for (std::size_t i = 0; i < terms.size() && count < enough; ++i) {
    const Library::Postings& postings = library.postings(terms[i]);
    for (const std::size_t passage : postings.passages)
      choose(library.passages()[passage].document);
    std::ranges::for_each(postings.titles, choose);
    std::ranges::for_each(postings.sections, choose);
  }
  return is_likely;
}

void add_candidates(const Shelf& shelf, const ClaimTerms& terms,
                    std::vector<Candidate>& candidates) {
  using Postings = Library::Postings;
  const Library& library = *shelf.library;
  const std::size_t documents = library.documents().size();
  const auto in_title = terms_by_place(library, terms, &Postings::titles, documents);
  const auto in_section = terms_by_place(library, terms, &Postings::sections, documents);
  const auto in_passage =
      terms_by_place(library, terms, &Postings::passages, library.passages().size());
  const std::vector<bool> is_likely = likely_documents(shelf, terms);
  for (std::size_t index = 0; index < in_passage.size(); ++index) {
    const PassageRef passage{&library, index};
    if (in_passage[index] == 0 || !is_likely[passage->document]) continue;
    const TermSet title = in_title[passage->document];
    TermSet above = title | in_section[passage->document];
    if (passage->lead_in) above |= in_passage[*passage->lead_in];
    for (const std::size_t heading : headings_above(library.passages(), index))
      above |= in_passage[heading];
    // Every passage is about what its title says, so repeating that tells none from another.
    const TermSet own = in_passage[index] & ~title;
    candidates.push_back({passage, own, above & ~own, title});
  }
}

// Each term counts by how near it stands, before or after.
void weigh_surroundings(std::span<Candidate> of_document, const ClaimTerms& terms) {
  TermSet present = 0;
  for (const Candidate& candidate : of_document) present |= candidate.reach();
  for (; present != 0; present &= present - 1) {
    const TermSet bit = TermSet{1} << std::countr_zero(present);
    const double weight = terms.weight_of(bit);
    const auto has_term = [&](const Candidate& each) { return (each.reach() & bit) != 0; };
    const auto end = of_document.end();
    auto before = end;
    auto after = std::ranges::find_if(of_document, has_term);
    for (auto here = of_document.begin(); here != end; ++here) {
      if (here == after) before = std::exchange(after, std::find_if(here + 1, end, has_term));
      const auto nearness = [&](auto other) {
        return other == end ? 0 : nearness_of(other->passage, here->passage);
      };
      here->share_around += weight * std::max(nearness(before), nearness(after));
    }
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
  for (auto first = candidates.begin(); first != candidates.end();) {
    const auto last = std::find_if(first, candidates.end(), [&](const Candidate& other) {
      return &other.passage.document() != &first->passage.document();
    });
    weigh_surroundings({first, last}, terms);
    first = last;
  }
  return candidates;
}

}  // namespace assay
