#include "assay/check/verdicts.h"

#include <algorithm>
#include <cmath>

#include "assay/evidence/premises.h"
#include "assay/text/pieces.h"

namespace assay {
namespace {

constexpr std::array<Scope, 2> scopes = {{
    {.matches = 3, .least_news = 0.1, .bytes = 600},
    {.matches = 6, .bytes = 1300, .bytes_with_neighbours = 1300},
}};

// One premise cannot hold the evidence for more than this.
constexpr std::size_t longest_part = 700;

// A claim, or a piece of a very long one.
struct Part {
  CheckedClaim* claim;
  std::string text;
  std::vector<Premise> premises;
  Judgement judgement;
  std::size_t deciding_premise = 0;
};

std::vector<Part> parts_of(std::span<const OpenClaim> claims) {
  std::vector<Part> parts;
  for (const auto& [claim, evidence] : claims) {
    for (const Span piece : cut_into_pieces(claim->text, longest_part)) {
      const std::string_view text = piece.of(claim->text);
      parts.push_back({claim, std::string(text), select_premises(evidence, text, scopes)});
    }
  }
  return parts;
}

void judge_round(const Verifier& verifier, std::vector<Part>& parts, std::size_t round) {
  std::vector<Part*> open;
  std::vector<TextPair> pairs;
  for (Part& part : parts) {
    if (round >= part.premises.size() || part.judgement.support >= 0.5) continue;
    if (round > 0 && part.premises[round].text == part.premises[round - 1].text) continue;
    open.push_back(&part);
    pairs.push_back({part.premises[round].text, part.text});
  }
  const std::vector<Judgement> judgements = verifier.judge(pairs);
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (judgements[i].support < open[i]->judgement.support) continue;
    open[i]->judgement = judgements[i];
    open[i]->deciding_premise = round;
  }
}

void conclude(const Part& part) {
  CheckedClaim& claim = *part.claim;
  // Rounded first, so that the verdict agrees with the number that is printed.
  claim.support = std::round(part.judgement.support * 1e6) / 1e6;
  claim.verdict = Verdict::unverifiable;
  if (part.judgement.contradiction > 0.5) claim.verdict = Verdict::contradicted;
  if (claim.support >= 0.5) claim.verdict = Verdict::supported;
  claim.evidence.clear();
  if (part.premises.empty()) return;
  for (const PassageRef passage : part.premises[part.deciding_premise].quotes) {
    claim.evidence.push_back({.source = passage.document().source,
                              .span = passage->code_points,
                              .line = passage->line,
                              .text = std::string(passage->span.of(passage.document().text))});
  }
}

}  // namespace

void give_verdicts(const Verifier& verifier, std::span<const OpenClaim> claims) {
  std::vector<Part> parts = parts_of(claims);
  for (std::size_t round = 0; round < scopes.size(); ++round) judge_round(verifier, parts, round);
  // The weakest part of a claim comes last, and has the last word.
  std::ranges::stable_sort(parts, std::greater(), [](const Part& part) { return part.judgement.support; });
  std::ranges::for_each(parts, conclude);
}

}  // namespace assay
