#include "assay/evidence/library.h"

#include <algorithm>
#include <utility>

#include "assay/evidence/json_units.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

// Longer than nearly any real sentence, and short enough for several to share a premise.
constexpr std::size_t longest_passage = 700;

std::vector<Passage> passages_of(const Unit& unit, std::string_view text) {
  if (unit.text.size() <= longest_passage) return {{.span = unit.span, .text = unit.text}};
  // Cut in the source, markup and all, since only there does a piece have a span.
  const std::string_view source = unit.span.of(text);
  std::vector<Passage> pieces;
  for (const Span piece : cut_into_pieces(source, longest_passage / 2)) {
    pieces.push_back({.span = {unit.span.begin + piece.begin, unit.span.begin + piece.end},
                      .text = scan::on_one_line(piece.of(source))});
  }
  return pieces;
}

std::size_t line_ends_in(std::string_view text) {
  return std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r'));
}

}  // namespace

Library::Library(std::vector<Document> documents) : documents_(std::move(documents)) {
  for (std::size_t i = 0; i < documents_.size(); ++i) {
    add_passages(i);
    for (const auto& term : content_terms(documents_[i].title)) postings_[term].titles.push_back(i);
  }
  for (std::size_t i = 0; i < passages_.size(); ++i) {
    for (const auto& term : content_terms(passages_[i].text)) postings_[term].passages.push_back(i);
  }
}

void Library::add_passages(std::size_t document) {
  const std::string_view text = documents_[document].text;
  auto json = read_json_units(text);
  const std::vector<Unit> units = json ? std::move(*json) : read_units(text);
  const CodePointIndex code_points(text);

  const std::size_t first = passages_.size();
  std::vector<std::size_t> passage_of_unit;
  std::size_t line = 1;
  std::size_t counted = 0;
  for (const Unit& unit : units) {
    passage_of_unit.push_back(passages_.size());
    for (Passage& passage : passages_of(unit, text)) {
      line += line_ends_in(Span{counted, passage.span.begin}.of(text));
      counted = passage.span.begin;
      passage.document = document;
      passage.code_points = {code_points.at(passage.span.begin), code_points.at(passage.span.end)};
      passage.line = line;
      passage.paragraph = unit.paragraph;
      passage.heading = unit.heading;
      passage.lead_in = unit.lead_in;
      passages_.push_back(std::move(passage));
    }
  }
  // Only now, since in JSON a name can come after the values that it heads.
  for (Passage& passage : std::span(passages_).subspan(first)) {
    if (passage.heading) passage.heading = passage_of_unit[*passage.heading];
    if (passage.lead_in) passage.lead_in = passage_of_unit[*passage.lead_in];
  }
}

std::vector<std::size_t> Library::headings_above(std::size_t passage) const {
  constexpr std::size_t most = 4;
  std::vector<std::size_t> headings;
  for (auto next = passages_[passage].heading; next && headings.size() < most;
       next = passages_[*next].heading) {
    headings.push_back(*next);
  }
  return headings;
}

const Library::Postings& Library::postings(const std::string& term) const {
  static const Postings none;
  const auto entry = postings_.find(term);
  return entry == postings_.end() ? none : entry->second;
}

}  // namespace assay
