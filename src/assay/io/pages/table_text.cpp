#include "assay/io/pages/table_text.h"

#include <algorithm>
#include <span>

#include "assay/base/error.h"
#include "assay/io/limits.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

// Each position holds the cell that covers it, or null.
using GridRow = std::vector<const TableCell*>;

std::vector<GridRow> grid_of(const Table& table) {
  std::vector<GridRow> grid(table.size());
  std::size_t width = 0;
  std::size_t bytes = 0;
  for (std::size_t row = 0; row < table.size(); ++row) {
    std::size_t column = 0;
    for (const TableCell& cell : table[row]) {
      while (column < grid[row].size() && grid[row][column]) ++column;
      const auto covered = std::span(grid).subspan(row, std::min(cell.rows, table.size() - row));
      width = std::max(width, column + cell.columns);
      bytes += cell.text.size() * covered.size() * cell.columns;
      if (width * table.size() > limits::table_cells || bytes > limits::text_bytes) {
        throw Error("a table is over the limit of {} cells; split it", limits::table_cells);
      }
      for (GridRow& below : covered) {
        below.resize(std::max(below.size(), column + cell.columns));
        std::ranges::fill(std::span(below).subspan(column, cell.columns), &cell);
      }
    }
  }
  for (GridRow& row : grid) row.resize(width);
  return grid;
}

std::string text_of(const TableCell* cell) { return cell ? scan::on_one_line(cell->text) : ""; }

bool is_blank(const TableCell* cell) { return cell == nullptr || scan::trim(cell->text).empty(); }

bool holds_value(const TableCell* cell) {
  return cell != nullptr && is_figure(cell->text) && !is_year(scan::trim(cell->text));
}

// The cells' texts, a merged one once.
std::string joined(const GridRow& cells, std::string_view first_separator,
                   std::string_view separator) {
  std::string text;
  std::size_t count = 0;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (is_blank(cells[i]) || (i > 0 && cells[i] == cells[i - 1])) continue;
    if (text.ends_with(':')) text.pop_back();
    if (++count > 1) text += count == 2 ? first_separator : separator;
    text += text_of(cells[i]);
  }
  return text;
}

std::size_t header_rows(std::span<const GridRow> rows) {
  const auto is_marked = [](const GridRow& row) {
    return std::ranges::all_of(row,
                               [](const auto* cell) { return is_blank(cell) || cell->is_header; });
  };
  const std::size_t marked = std::ranges::find_if_not(rows, is_marked) - rows.begin();
  if (marked > 0) return marked < rows.size() ? marked : 1;
  const GridRow& first = rows.front();
  if (rows.size() < 2 || first.size() < 2 || std::ranges::any_of(first, holds_value)) return 0;
  if (first[0] && first[0]->is_header) return 0;
  if (first.size() > 2) {
    const bool has_groups = std::ranges::adjacent_find(first) != first.end();
    return has_groups && rows.size() > 2 && std::ranges::none_of(rows[1], holds_value) ? 2 : 1;
  }
  // Two columns are as often labels and values. Only figures all the way down tell them apart.
  const auto ends_in_figure = [](const GridRow& row) { return row[1] && is_figure(row[1]->text); };
  return std::ranges::all_of(rows.subspan(1), ends_in_figure) ? 1 : 0;
}

void append_cell(std::string& markdown, std::string_view text) {
  markdown += ' ';
  for (const char next : text) {
    if (next == '|') markdown += '\\';
    markdown += next;
  }
  markdown += " |";
}

std::string markdown_of(std::span<const GridRow> head, std::span<const GridRow> body) {
  std::string markdown = "|";
  std::string rule = "\n|";
  for (std::size_t column = 0; column < head.front().size(); ++column) {
    GridRow stack;
    for (const GridRow& row : head) stack.push_back(row[column]);
    append_cell(markdown, joined(stack, ", ", ", "));
    rule += " --- |";
  }
  markdown += rule;
  for (const GridRow& row : body) {
    markdown += "\n|";
    for (const TableCell* cell : row) append_cell(markdown, text_of(cell));
  }
  return markdown;
}

}  // namespace

bool is_figure(std::string_view text) {
  constexpr std::ptrdiff_t longest_unit = 7;
  const auto letters = std::ranges::count_if(
      text, [](unsigned char byte) { return byte < 0x80 && scan::is_letter(byte); });
  const char32_t first =
      scan::char_at(text, scan::skip(text, 0, [](char32_t code) { return !scan::is_alnum(code); }))
          .code;
  return scan::is_digit(first) && letters <= longest_unit;
}

TableText table_text(const Table& table) {
  std::vector<GridRow> grid = grid_of(table);
  std::erase_if(grid, [](const GridRow& row) { return std::ranges::all_of(row, is_blank); });
  std::span<const GridRow> rows = grid;
  TableText text;
  if (rows.size() > 1 && rows[0].size() > 1 && rows[0].front() == rows[0].back() &&
      rows[0].front()) {
    text.caption = text_of(rows[0].front());
    rows = rows.subspan(1);
  }
  if (rows.empty()) return text;
  if (const std::size_t head = header_rows(rows); head > 0) {
    text.markdown = markdown_of(rows.first(head), rows.subspan(head));
  } else {
    for (const GridRow& row : rows) text.loose_rows.push_back(joined(row, ": ", "; "));
  }
  return text;
}

}  // namespace assay
