#include "assay/text/pieces.h"

#include <algorithm>

#include "assay/text/scan.h"

namespace assay {
namespace {

int merit_of_cut(std::string_view text, std::size_t at) {
  const char32_t before = scan::char_before(text, at).code;
  const bool at_space = scan::is_space(scan::char_at(text, at).code);
  if (scan::is_one_of(before, at_space ? U".!?" : U"。！？")) return 3;
  if (scan::is_one_of(before, at_space ? U",;:" : U"，、；")) return 2;
  return at_space ? 1 : 0;
}

bool is_inside_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0) == 0x80; }

}  // namespace

std::vector<Span> cut_into_pieces(std::string_view text, std::size_t most_bytes) {
  std::vector<Span> pieces;
  Span rest = scan::trim(text, {0, text.size()});
  while (rest.size() > most_bytes) {
    const std::size_t even_share = rest.size() / (rest.size() / most_bytes + 1);
    std::size_t cut = rest.begin + scan::char_at(text, rest.begin).size;
    int best = -1;
    for (std::size_t at = rest.begin + (even_share + 1) / 2; at <= rest.begin + most_bytes; ++at) {
      if (is_inside_character(text[at])) continue;
      const int merit = merit_of_cut(text, at);
      if (merit > best || (merit == best && at <= rest.begin + even_share)) {
        best = merit;
        cut = at;
      }
    }
    pieces.push_back(scan::trim(text, {rest.begin, cut}));
    rest = scan::trim(text, {cut, rest.end});
  }
  if (rest.size() > 0) pieces.push_back(rest);
  return pieces;
}

}  // namespace assay
