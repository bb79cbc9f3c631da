#include "assay/io/input/table_document.h"

#include <algorithm>
#include <utility>

#include "assay/io/rows/cells.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// A wider row is several units, each opened by its first cell.
constexpr std::size_t longest_unit = 400;

const scan::WordSet unknowns("#n/a n/a nan null");

bool says_nothing(std::string_view cell) {
  return scan::trim(cell).empty() || unknowns.has(scan::trim(cell));
}

// Such as ",USD m,%" under the names.
bool gives_units(const CellLine& line) {
  static const scan::WordSet labels("unit units");
  constexpr std::size_t longest = 16;
  const std::string_view first = scan::trim(line.values[0]);
  return (first.empty() || labels.has(first)) &&
         std::ranges::all_of(line.values, [](const std::string& cell) {
           return cell.size() <= longest && std::ranges::none_of(cell, scan::is_digit);
         });
}

void add_row(const CellLine& line, std::span<const std::string> names, std::vector<Unit>& units) {
  std::string opening;
  for (std::size_t i = 0; i < line.values.size(); ++i) {
    if (says_nothing(line.values[i])) continue;
    const std::string name = i < names.size() && !names[i].empty() ? names[i] + ": " : "";
    const std::string words = name + scan::on_one_line(line.values[i]);
    if (opening.empty() || units.back().text.size() + words.size() > longest_unit) {
      const bool repeats = !opening.empty() && opening.size() < longest_unit / 2;
      units.push_back({.kind = UnitKind::table_row,
                       .span = line.spans[i],
                       .text = repeats ? (opening + "; ").append(words) : words,
                       .paragraph = 1});
      if (opening.empty()) opening = words;
    } else {
      units.back().text += "; " + words;
      units.back().span.end = line.spans[i].end;
    }
  }
}

}  // namespace

void read_as_table(Document& document) {
  ByteStream stream(document.source, document.text);
  const Header header = guess_header(stream);
  std::vector<std::string> names;
  bool under_header = false;
  for (std::size_t at = 0; const auto line = peek_cells(stream, at, header.delimiter);
       at = line->next) {
    if (line->filled() == 0 || (at == 0 && line->values[0].starts_with("sep="))) continue;
    if (std::exchange(under_header, at == header.at) && gives_units(*line)) {
      for (std::size_t i = 1; i < std::min(names.size(), line->values.size()); ++i) {
        if (!says_nothing(line->values[i]))
          names[i] += " (" + scan::on_one_line(line->values[i]) + ")";
      }
      continue;
    }
    const std::size_t first = document.units.size();
    add_row(*line, names, document.units);
    if (at > header.at) continue;
    for (Unit& unit : std::span(document.units).subspan(first)) {
      unit.kind = UnitKind::heading;
      if (at < header.at) document.title += (document.title.empty() ? "" : ", ") + unit.text;
    }
    if (at == header.at)
      std::ranges::transform(line->values, std::back_inserter(names), scan::on_one_line);
  }
}

}  // namespace assay
