#include "assay/check/nli_verifier.h"

#include <algorithm>

#include "assay/text/pieces.h"

namespace assay {
namespace {

// Cuts `text` until every piece has at most `most_tokens`.
std::vector<Span> pieces_within(const Tokenizer& tokenizer, std::string_view text,
                                std::size_t most_tokens) {
  constexpr std::size_t longest_character = 4;
  std::vector<Span> pieces = {{0, text.size()}};
  const auto fits = [&](Span piece) { return tokenizer.count(piece.of(text)) <= most_tokens; };
  for (std::size_t bytes = text.size();
       bytes > longest_character && !std::ranges::all_of(pieces, fits);) {
    bytes = std::max(bytes * 3 / 4, longest_character);
    pieces = cut_into_pieces(text, bytes);
  }
  return pieces;
}

// Windows of at most `most_tokens` that overlap by half, so that a cut parts no two neighbours.
std::vector<std::string_view> windows_of(const Tokenizer& tokenizer, std::string_view text,
                                         std::size_t most_tokens) {
  if (tokenizer.count(text) <= most_tokens) return {text};
  constexpr std::size_t seam_tokens = 2;  // joined pieces may take more than the two apart
  const auto halves = pieces_within(tokenizer, text, (most_tokens - seam_tokens) / 2);
  std::vector<std::string_view> windows;
  for (std::size_t i = 0; i == 0 || i + 1 < halves.size(); ++i) {
    windows.push_back(
        Span{halves[i].begin, halves[std::min(i + 1, halves.size() - 1)].end}.of(text));
  }
  return windows;
}

}  // namespace

NliVerifier::NliVerifier(const ClassifierSource& source)
    : labels_(source.config), classifier_(source) {}

std::vector<Judgement> NliVerifier::judge(std::span<const TextPair> pairs) const {
  struct Part {
    std::size_t pair;
    Span windows;  // indices of `inputs`
  };
  const Tokenizer& tokenizer = classifier_.tokenizer();
  const std::size_t room = classifier_.room();
  std::vector<TextPair> inputs;
  std::vector<Part> parts;
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const auto& [evidence, claim] = pairs[i];
    const std::size_t beside_evidence = room - std::min(tokenizer.count(evidence), room / 2);
    for (const Span span : pieces_within(tokenizer, claim, beside_evidence)) {
      const std::string part(span.of(claim));
      const std::size_t first = inputs.size();
      for (const auto window : windows_of(tokenizer, evidence, room - tokenizer.count(part))) {
        inputs.push_back({std::string(window), part});
      }
      parts.push_back({i, {first, inputs.size()}});
    }
  }

  const auto logits = classifier_.logits(inputs);
  std::vector<Judgement> judgements(pairs.size(), {.support = 1});
  for (const Part& part : parts) {
    Judgement best;
    for (std::size_t i = part.windows.begin; i < part.windows.end; ++i) {
      const Judgement next = labels_.judgement(logits[i]);
      if (next.support >= best.support) best = next;
    }
    if (best.support <= judgements[part.pair].support) judgements[part.pair] = best;
  }
  return judgements;
}

}  // namespace assay
