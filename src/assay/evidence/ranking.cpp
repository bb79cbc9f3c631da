#include "assay/evidence/ranking.h"

#include <algorithm>
#include <bit>

#include "assay/evidence/candidates.h"
#include "assay/evidence/lookalikes.h"
#include "assay/evidence/subjects.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

// What a term is worth when it is already found, or only in a heading above, beside 1 for a new
// term in the passage itself.
constexpr double repeated_worth = 0.25;
constexpr double heading_worth = 0.6;
constexpr double typical_passage_bytes = 150;
constexpr std::size_t long_text_bytes = 16'000;

double score_of(const Candidate& candidate, const ClaimTerms& terms, TermSet found) {
  const auto worth = [&](TermSet set) {
    return terms.weight_of(set & ~found) + repeated_worth * terms.weight_of(set & found);
  };
  const double length = static_cast<double>(candidate.passage->text.size()) / typical_passage_bytes;
  const double brevity = 1 / (0.9 + 0.1 * std::max(length, 0.5));
  const double words = worth(candidate.own) * brevity + heading_worth * worth(candidate.above);
  // A passage with the rest of the claim around it is likelier to be about the same thing.
  return words * (0.5 + candidate.share_around);
}

Candidate best_of(const std::vector<Candidate>& candidates, const ClaimTerms& terms,
                  TermSet found) {
  // std::ranges::max would score the best one again for every comparison.
  const Candidate* best = &candidates.front();
  double best_score = 0;
  for (const Candidate& next : candidates) {
    if (const double score = score_of(next, terms, found); score > best_score) {
      best = &next;
      best_score = score;
    }
  }
  return *best;
}

// Far from the best match in a long text, a word or two of any claim turn up anyway.
bool is_by_chance(const Candidate& candidate, const Candidate& best, const ClaimTerms& terms) {
  constexpr double far = 0.5;
  constexpr double least_share = 0.8;
  constexpr double least_news = 0.3;
  const double nearness = nearness_of(candidate.passage, best.passage);
  return nearness > 0 && nearness < far &&
         candidate.share_around < least_share * best.share_around &&
         terms.weight_of(candidate.own & ~best.reach()) < least_news;
}

// The claim's first word of content, with the rest of its name: most often what it is about.
TermSet subject_of(std::string_view claim, const ClaimTerms& terms) {
  TermSet subject = 0;
  for (std::size_t at = 0; at < claim.size();) {
    const std::string_view word = scan::word_at(claim, at);
    const char32_t first = scan::char_at(word, 0).code;
    if (scan::is_unspaced(first) || (subject != 0 && !scan::is_upper(first))) break;
    subject |= terms.found_in(content_terms(word)) & ~(terms.figures() | terms.years());
    at += word.size();
    at += scan::char_at(claim, at).size;
  }
  return subject;
}

// With a name and a figure both missing, it is likelier about something else.
bool is_close(const Candidate& candidate, const ClaimTerms& terms) {
  const TermSet missing = terms.all() & ~candidate.reach();
  const TermSet numbers = terms.figures() | terms.years();
  const int differences = std::popcount(missing & ~numbers) + ((missing & numbers) != 0 ? 1 : 0);
  const int size = std::popcount(terms.all());
  return candidate.own != 0 && std::popcount(candidate.reach()) > 1 &&
         differences <= std::max(1, size / 4);
}

}  // namespace

std::vector<Match> rank_passages(std::span<const Shelf> shelves, std::string_view claim,
                                 std::size_t count) {
  const ClaimTerms terms(shelves, claim);
  std::vector<Candidate> candidates = find_candidates(shelves, terms);
  drop_lookalikes(candidates, terms);
  drop_other_subjects(candidates);
  if (candidates.empty()) return {};
  if (const Candidate best = best_of(candidates, terms, /*found=*/0);
      best.passage.document().text.size() > long_text_bytes) {
    std::erase_if(candidates,
                  [&](const Candidate& other) { return is_by_chance(other, best, terms); });
  }

  std::vector<Match> matches;
  TermSet found = 0;
  while (matches.size() < count && !candidates.empty()) {
    const Candidate best = best_of(candidates, terms, found);
    matches.push_back({best.passage, terms.weight_of(best.own & ~found),
                       is_of_another_year(best.passage, terms)});
    found |= best.reach();
    std::erase_if(candidates, [&](const Candidate& other) {
      const bool repeats = other.own == best.own && other.title == best.title &&
                           other.passage->text == best.passage->text;
      return repeats || !may_join(best.passage, other.passage, terms);
    });
  }
  return matches;
}

std::vector<Shelf> close_accounts(std::span<const Shelf> shelves, std::string_view claim,
                                  std::size_t count) {
  const ClaimTerms terms(shelves, claim);
  std::vector<Candidate> candidates = find_candidates(shelves, terms);
  drop_lookalikes(candidates, terms);
  const TermSet subject = subject_of(claim, terms);
  std::erase_if(candidates, [&](const Candidate& candidate) {
    return (subject & ~candidate.reach()) != 0 || !is_close(candidate, terms);
  });

  std::vector<Shelf> accounts;
  while (accounts.size() < count && !candidates.empty()) {
    const Candidate best = best_of(candidates, terms, /*found=*/0);
    accounts.push_back({best.passage.library, {best.passage->document}});
    // Many sources that agree must not crowd out the one that does not.
    std::erase_if(candidates, [&](const Candidate& other) {
      return other.passage.document().source == best.passage.document().source ||
             (accounts.size() > 1 && other.reach() == best.reach());
    });
  }
  return accounts;
}

}  // namespace assay
