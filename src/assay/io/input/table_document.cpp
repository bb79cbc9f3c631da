#include "assay/io/input/table_document.h"

#include <algorithm>
#include <set>
#include <utility>

#include "assay/io/rows/cells.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

using ColumnNames = std::vector<std::string>;

// A wider row is several units, each opened by its first cell.
constexpr std::size_t longest_unit = 400;

bool says_nothing(std::string_view cell) {
  static const scan::WordSet unknowns("#n/a n/a nan null");
  return scan::trim(cell).empty() || unknowns.has(scan::trim(cell));
}

ColumnNames names_in(const CellLine& line) {
  ColumnNames names;
  std::ranges::transform(line.values, std::back_inserter(names), scan::on_one_line);
  return names;
}

bool has_repeats(const ColumnNames& names) {
  std::set<std::string> seen;
  return std::ranges::any_of(
      names, [&](const auto& name) { return !name.empty() && !seen.insert(name).second; });
}

// A merged cell is saved in its first column only.
ColumnNames stacked(const ColumnNames& groups, ColumnNames names) {
  std::string group;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i < groups.size() && !groups[i].empty())
      group = groups[i].size() <= longest_unit ? groups[i] : "";
    if (!group.empty()) names[i].insert(0, names[i].empty() ? group : group + ", ");
  }
  return names;
}

// Such as ",USD m,%" under the names.
bool gives_units(const ColumnNames& cells) {
  static const scan::WordSet labels("unit units");
  constexpr std::size_t longest = 16;
  return (cells[0].empty() || labels.has(cells[0])) &&
         std::ranges::all_of(cells, [](const std::string& cell) {
           return cell.size() <= longest && std::ranges::none_of(cell, scan::is_digit);
         });
}

void add_row(const CellLine& line, const ColumnNames& names, UnitKind kind,
             std::vector<Unit>& units) {
  std::string opening;
  for (std::size_t i = 0; i < line.values.size(); ++i) {
    if (says_nothing(line.values[i])) continue;
    // Every row repeats the names, so a long one stays in the header alone.
    const bool is_named = i < names.size() && !names[i].empty() && names[i].size() <= longest_unit;
    const std::string name = is_named ? names[i] + ": " : "";
    const std::string words = name + scan::on_one_line(line.values[i]);
    if (opening.empty() || units.back().text.size() + words.size() > longest_unit) {
      const bool repeats = !opening.empty() && opening.size() < longest_unit / 2;
      units.push_back({.kind = kind,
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

// False if `cells`, the line under the header, is the first row and not more of the header.
bool extend_header(const ColumnNames& cells, ColumnNames& names) {
  if (has_repeats(names) && (cells[0].empty() || cells[0] == names[0])) {
    names = stacked(names, cells);
    return true;
  }
  if (!gives_units(cells)) return false;
  for (std::size_t i = 1; i < std::min(names.size(), cells.size()); ++i) {
    if (!cells[i].empty()) names[i] += " (" + cells[i] + ")";
  }
  return true;
}

}  // namespace

void read_as_table(Document& document) {
  ByteStream stream(document.source, document.text);
  const Header header = guess_header(stream);
  ColumnNames names;
  ColumnNames groups;
  bool under_header = false;
  for (std::size_t at = 0; const auto line = peek_cells(stream, at, header.delimiter);
       at = line->next) {
    if (line->is_blank() || (at == 0 && line->values[0].starts_with("sep="))) continue;
    if (at > header.at) {
      if (std::exchange(under_header, false) && extend_header(names_in(*line), names)) continue;
      add_row(*line, names, UnitKind::table_row, document.units);
      continue;
    }
    const std::size_t first = document.units.size();
    add_row(*line, {}, UnitKind::heading, document.units);
    if (at == header.at) {
      names = has_repeats(names_in(*line)) ? stacked(groups, names_in(*line)) : names_in(*line);
      under_header = true;
    } else if (line->filled() > 1 && line->next == header.at) {
      groups = names_in(*line);
    } else if (first < document.units.size()) {
      document.title += (document.title.empty() ? "" : ", ") + document.units[first].text;
    }
  }
}

}  // namespace assay
