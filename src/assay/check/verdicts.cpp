#include "assay/check/verdicts.h"

#include <algorithm>

#include "assay/check/raw_score.h"
#include "assay/evidence/premises.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

// These and the rules below were chosen on the train files of docs/performance.md.
constexpr std::array<Scope, 2> scopes = {{
    {.matches = 5, .least_news = 0.04, .bytes = 800},
    {.matches = 6, .bytes = 1300, .bytes_with_neighbours = 1300},
}};
// A language model reads once. Claims that get all of a short text share its part of the KV cache.
constexpr std::array<Scope, 1> long_scope = {
    {{.matches = 12, .bytes = 3000, .bytes_with_neighbours = 5000, .bytes_read_whole = 8000}}};
// A wide premise this short is read at once.
constexpr std::size_t short_premise = 300;
// The more a model reads, the likelier it takes a fact about something else for a contradiction.
constexpr std::array<double, 2> least_contradictions = {0.5, 0.9};

// A claim, or a piece of a very long one.
struct Part {
  CheckedClaim* claim;
  std::string text;
  std::vector<Premise> premises;
  double support = 0;
  std::size_t most_supporting = 0;  // of the premises
  std::optional<std::size_t> contradicting;
  std::string reasoning;
};

std::vector<Part> parts_of(std::span<const OpenClaim> claims, std::span<const Scope> chosen) {
  std::vector<Part> parts;
  for (const auto& [claim, evidence] : claims) {
    for (const Span piece : cut_into_pieces(claim->text, longest_claim_part)) {
      const std::string_view text = piece.of(claim->text);
      std::vector<Premise> premises = select_premises(evidence, text, chosen);
      if (premises.size() > 1 &&
          (premises[1].text.size() <= short_premise || premises[1].text == premises[0].text)) {
        premises.erase(premises.begin());
      }
      parts.push_back({claim, std::string(text), std::move(premises)});
    }
  }
  return parts;
}

// With no word in common, a classifier may pass "Water is wet" from what it knows itself. So the
// support counts only if it is gone with a made-up text in place of the evidence.
Task<double> owed_to_evidence(const Verifier& verifier, const std::string& claim, double support) {
  constexpr double without_grounds = 0.01;
  if (support <= without_grounds || verifier.reads_at_length()) co_return support;
  if (support < 0.5) co_return without_grounds;
  std::vector<TextPair> control = {
      {"Edda Lorne was a harbour clerk, born in Tolsby on 3 May 1921. She moved to Marden in 1950. "
       "In 1958 she and her brother opened two new offices.",
       claim}};
  const std::vector<Judgement> known = co_await verifier.ask(std::move(control));
  co_return support - known[0].support >= 0.5 ? support : without_grounds;
}

Task<> judge_round(const Verifier& verifier, std::vector<Part>& parts, std::size_t round,
                   double least_contradiction) {
  std::vector<Part*> open;
  std::vector<TextPair> pairs;
  for (Part& part : parts) {
    if (round >= part.premises.size() || part.support >= 0.5) continue;
    if (round > 0 && part.support < verifier.entry.rereads_from) continue;
    if (part.premises[round].is_of_another_year) continue;
    open.push_back(&part);
    pairs.push_back({part.premises[round].text, part.text});
  }
  const std::vector<Judgement> judgements = co_await verifier.ask(std::move(pairs));
  for (std::size_t i = 0; i < open.size(); ++i) {
    Part& part = *open[i];
    double support = as_printed(judgements[i].support);
    if (!part.premises[round].shares_terms)
      support = co_await owed_to_evidence(verifier, part.text, support);
    // The reason for a contradiction stands as long as the contradiction does.
    if (support >= 0.5 || !part.contradicting || part.reasoning.empty())
      part.reasoning = judgements[i].reasoning;
    if (support > part.support) {
      part.support = support;
      part.most_supporting = round;
    }
    if (!part.contradicting && part.premises[round].shares_terms &&
        judgements[i].contradiction > least_contradiction) {
      part.contradicting = round;
    }
  }
}

// Whole words, where there are spaces.
Span surroundings_of(std::string_view text, Span span) {
  constexpr std::size_t reach = 160;
  Span around{span.begin - std::min(span.begin, reach), std::min(text.size(), span.end + reach)};
  const auto is_in_word = [](char32_t code) {
    return !scan::is_space(code) && !scan::is_unspaced(code);
  };
  if (around.begin > 0)
    around.begin = scan::skip(text.substr(0, span.begin), around.begin, is_in_word);
  if (around.end < text.size()) {
    const std::string_view after = Span{span.end, around.end}.of(text);
    around.end = span.end + scan::skip_back(after, valid_utf8_prefix(after), is_in_word);
  }
  return around;
}

Quote quote_of(PassageRef passage) {
  const Document& document = passage.document();
  const std::string_view all = document.text;
  const Span span = passage->span;
  const Span around = surroundings_of(all, span);
  const Place& place = passage->place;
  return {.source = document.source,
          .title = document.title,
          .span = {place.code_point, place.after(span.of(all)).code_point},
          .line = place.line,
          .page = place.page,
          .text = std::string(span.of(all)),
          .before = std::string(Span{around.begin, span.begin}.of(all)),
          .after = std::string(Span{span.end, around.end}.of(all))};
}

void conclude(const Part& part) {
  CheckedClaim& claim = *part.claim;
  claim.support = part.support;
  claim.verdict = part.contradicting ? Verdict::contradicted : Verdict::unverifiable;
  if (part.support >= 0.5) claim.verdict = Verdict::supported;
  const std::size_t deciding =
      part.support >= 0.5 ? part.most_supporting : part.contradicting.value_or(0);
  claim.evidence.clear();
  claim.reasoning = part.reasoning;
  claim.premise.clear();
  if (part.premises.empty()) return;
  if (claim.text.size() <= longest_claim_part && !part.premises[0].is_of_another_year)
    claim.premise = (part.support >= 0.5 ? part.premises[deciding] : part.premises.back()).text;
  std::ranges::transform(part.premises[deciding].quotes, std::back_inserter(claim.evidence),
                         quote_of);
}

}  // namespace

Task<> give_verdicts(const Verifier& verifier, std::span<const OpenClaim> claims, Reading reading) {
  std::vector<Part> parts =
      verifier.reads_at_length() ? parts_of(claims, long_scope) : parts_of(claims, scopes);
  if (reading == Reading::sceptical) {
    co_await judge_round(verifier, parts, 0, least_contradictions.back());
  } else {
    for (std::size_t round = 0; round < scopes.size(); ++round)
      co_await judge_round(verifier, parts, round, least_contradictions.at(round));
  }
  // The weakest part of a claim comes last, and has the last word.
  std::ranges::stable_sort(parts, std::greater(), &Part::support);
  std::ranges::for_each(parts, conclude);
}

void calibrate(CheckedClaim& claim, const std::optional<Scale>& scale) {
  if (!scale) return;
  const double score = raw_score(claim.support, claim.verdict == Verdict::contradicted);
  claim.raw_support = score;
  claim.set_support(scale->support(score));
}

}  // namespace assay
