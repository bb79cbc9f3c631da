#include "assay/model/windows.h"

#include <algorithm>

#include "assay/text/pieces.h"

namespace assay {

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
  if (pieces.empty()) pieces.emplace_back();  // it was all white space
  return pieces;
}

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

}  // namespace assay
