#include "assay/evidence/passages.h"

#include <utility>

#include "assay/evidence/json_units.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// Longer than nearly any real sentence, and short enough for several to share a premise.
constexpr std::size_t longest_passage = 700;

std::vector<Passage> pieces_of(const Unit& unit, std::string_view text) {
  if (unit.text.size() <= longest_passage)
    return {{.span = unit.span, .text = unit.text, .kind = unit.kind}};
  // Cut in the source, markup and all, since only there does a piece have a span.
  const std::string_view source = unit.span.of(text);
  std::vector<Passage> pieces;
  for (const Span piece : cut_into_pieces(source, longest_passage / 2)) {
    pieces.push_back({.span = {unit.span.begin + piece.begin, unit.span.begin + piece.end},
                      .text = scan::on_one_line(piece.of(source))});
  }
  return pieces;
}

std::vector<Unit> units_of(const Document& document) {
  if (!document.units.empty()) return document.units;
  auto json = read_json_units(document.text);
  return json ? std::move(*json) : read_units(document.text);
}

}  // namespace

std::vector<Passage> passages_of(const Document& document) {
  std::vector<Passage> passages;
  std::vector<std::size_t> passage_of_unit;
  Place place = document.start;
  std::size_t counted = 0;
  for (const Unit& unit : units_of(document)) {
    passage_of_unit.push_back(passages.size());
    for (Passage& passage : pieces_of(unit, document.text)) {
      place = place.after(Span{counted, passage.span.begin}.of(document.text));
      counted = passage.span.begin;
      passage.place = place;
      passage.paragraph = unit.paragraph;
      passage.heading = unit.heading;
      passage.lead_in = unit.lead_in;
      passages.push_back(std::move(passage));
    }
  }
  // Only now, since in JSON a name can come after the values that it heads.
  for (Passage& passage : passages) {
    if (passage.heading) passage.heading = passage_of_unit[*passage.heading];
    if (passage.lead_in) passage.lead_in = passage_of_unit[*passage.lead_in];
  }
  return passages;
}

std::vector<std::size_t> headings_above(const std::vector<Passage>& passages, std::size_t index) {
  constexpr std::size_t most = 4;
  std::vector<std::size_t> headings;
  for (auto next = passages[index].heading; next && headings.size() < most;
       next = passages[*next].heading) {
    headings.push_back(*next);
  }
  return headings;
}

}  // namespace assay
