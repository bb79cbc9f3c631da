#include "assay/evidence/ranking.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <unordered_map>

#include "assay/text/terms.h"

namespace assay {
namespace {

// Bit i stands for term i of a claim.
using TermSet = std::uint64_t;
constexpr std::size_t most_terms = 64;

// What a term is worth when it is already found, or only in a heading above, beside 1 for a new
// term in the passage itself.
constexpr double repeated_worth = 0.25;
constexpr double heading_worth = 0.6;
constexpr double typical_passage_bytes = 150;

struct Term {
  std::string text;
  double weight = 0;
};

// Weighted by BM25's inverse frequency over passages. The weights add up to 1.
std::vector<Term> weigh_terms(std::span<const Library* const> libraries, std::string_view claim) {
  std::vector<Term> terms;
  for (std::string& text : content_terms(claim)) {
    double all = 0;
    double having = 0;
    for (const Library* library : libraries) {
      all += static_cast<double>(library->passages().size());
      having += static_cast<double>(library->postings(text).passages.size());
    }
    terms.push_back({std::move(text), std::log((all + 2) / (std::max(having, 1.0) + 0.5))});
  }
  std::ranges::stable_sort(terms, std::greater(), &Term::weight);
  terms.resize(std::min(terms.size(), most_terms));
  double total = 0;
  for (const Term& term : terms) total += term.weight;
  for (Term& term : terms) term.weight /= total;
  return terms;
}

double weight_of(TermSet set, const std::vector<Term>& terms) {
  double weight = 0;
  for (; set != 0; set &= set - 1) weight += terms[std::countr_zero(set)].weight;
  return weight;
}

struct Candidate {
  PassageRef passage;
  TermSet own = 0;
  TermSet above = 0;  // in its title, headings and lead-in
  double document_share = 0;
  double brevity = 1;
};

void add_candidates(const Library& library, const std::vector<Term>& terms,
                    std::vector<Candidate>& candidates) {
  std::map<std::size_t, TermSet> in_passage;
  std::unordered_map<std::size_t, TermSet> in_title;
  std::unordered_map<std::size_t, TermSet> in_document;
  for (std::size_t i = 0; i < terms.size(); ++i) {
    const Library::Postings& postings = library.postings(terms[i].text);
    const TermSet bit = TermSet{1} << i;
    for (const std::size_t document : postings.titles) in_title[document] |= bit;
    for (const std::size_t passage : postings.passages) {
      in_passage[passage] |= bit;
      in_document[library.passages()[passage].document] |= bit;
    }
  }
  const auto terms_of = [&](std::optional<std::size_t> passage) {
    const auto entry = passage ? in_passage.find(*passage) : in_passage.end();
    return entry == in_passage.end() ? 0 : entry->second;
  };
  for (const auto& [index, own] : in_passage) {
    const PassageRef passage{&library, index};
    TermSet above = in_title[passage->document] | terms_of(passage->lead_in);
    for (const std::size_t heading : library.headings_above(index)) above |= terms_of(heading);
    const double length = static_cast<double>(passage->text.size()) / typical_passage_bytes;
    candidates.push_back({passage, own, above & ~own,
                          weight_of(in_document[passage->document] | above, terms),
                          1 / (0.9 + 0.1 * std::max(length, 0.5))});
  }
}

}  // namespace

std::vector<Match> rank_passages(std::span<const Library* const> libraries, std::string_view claim,
                                 std::size_t count) {
  const std::vector<Term> terms = weigh_terms(libraries, claim);
  std::vector<Candidate> candidates;
  for (const Library* library : libraries) add_candidates(*library, terms, candidates);

  std::vector<Match> matches;
  TermSet found = 0;
  const auto worth = [&](TermSet set) {
    return weight_of(set & ~found, terms) + repeated_worth * weight_of(set & found, terms);
  };
  const auto score = [&](const Candidate& candidate) {
    const double words =
        worth(candidate.own) * candidate.brevity + heading_worth * worth(candidate.above);
    // A document that has the rest of the claim too is likelier to be about the same thing.
    return words * (0.5 + candidate.document_share);
  };
  while (matches.size() < count && !candidates.empty()) {
    const Candidate best = *std::ranges::max_element(candidates, {}, score);
    matches.push_back({best.passage, weight_of(best.own & ~found, terms)});
    found |= best.own | best.above;
    std::erase_if(candidates, [&](const Candidate& other) {
      return other.own == best.own && other.passage->text == best.passage->text;
    });
  }
  return matches;
}

}  // namespace assay
