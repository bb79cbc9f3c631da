#include <algorithm>
#include <cmath>
#include <numeric>

#include "assay/io/pages/pdf_layout.h"
#include "assay/text/scan.h"

namespace assay::pdf {
namespace {

// Runs at one height, from left to right.
using Band = std::vector<const Run*>;

constexpr std::size_t longest_cell_words = 6;
constexpr double widest_row_step = 3.5;  // in line heights

std::vector<Band> bands_of(std::span<const Run> runs) {
  Band sorted;
  for (const Run& run : runs) sorted.push_back(&run);
  std::ranges::stable_sort(sorted, {}, &Run::top);
  std::vector<Band> bands;
  for (const Run* run : sorted) {
    if (bands.empty() || run->top - bands.back()[0]->top > run->height / 2) bands.emplace_back();
    bands.back().push_back(run);
  }
  for (Band& band : bands) std::ranges::stable_sort(band, {}, &Run::left);
  return bands;
}

// A line of few words that is stretched to the margin has wide gaps too, but all equal.
bool is_justified(const Band& band) {
  constexpr double tolerance = 0.2;  // in points
  if (band.size() < 4) return false;
  const auto gap = [&](std::size_t i) { return band[i]->left - band[i - 1]->right; };
  std::size_t even = 0;
  for (std::size_t i = 2; i < band.size(); ++i) {
    if (std::abs(gap(i) - gap(i - 1)) < tolerance && !is_figure(band[i]->text) &&
        band[i]->text != band[i - 1]->text)
      ++even;
  }
  return 2 * even >= band.size();
}

// A long run belongs to a column of prose, unless it is the label of nothing but figures.
void keep_cells(Band& band) {
  if (is_justified(band)) band.resize(1);
  const auto holds_figure = [](const Run* run) { return is_figure(run->text); };
  if (std::all_of(band.begin() + 1, band.end(), holds_figure)) return;
  std::erase_if(band, [](const Run* run) { return run->words > longest_cell_words; });
}

// Narrow columns of prose line up too, but most of their lines start within a sentence.
bool reads_as_table(std::span<const Band> rows) {
  std::size_t cells = 0;
  std::size_t running_on = 0;
  for (const Band& row : rows) {
    cells += row.size();
    running_on += std::ranges::count_if(row, [](const Run* run) {
      const char32_t first = scan::char_at(run->text, 0).code;
      constexpr std::size_t long_unspaced_bytes = 36;
      return (run->words > 2 && scan::is_lower(first)) ||
             (scan::is_unspaced(first) && run->text.size() > long_unspaced_bytes);
    });
  }
  return rows.size() > 1 && 4 * running_on < cells;
}

Table table_of(std::span<const Band> rows) {
  const Band& columns = *std::ranges::max_element(rows, {}, &Band::size);
  Table table;
  for (const Band& row : rows) {
    auto& cells = table.emplace_back(columns.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      const auto overlap = [&](const Run* column) {
        return std::min(column->right, row[i]->right) - std::max(column->left, row[i]->left);
      };
      const std::size_t nearest = std::ranges::max_element(columns, {}, overlap) - columns.begin();
      std::string& text = cells[row.size() == columns.size() ? i : nearest].text;
      text += (text.empty() ? "" : " ") + row[i]->text;
    }
  }
  return table;
}

}  // namespace

PageTables find_tables(std::span<const Run> runs) {
  std::vector<Band> bands = bands_of(runs);
  std::ranges::for_each(bands, keep_cells);
  PageTables tables{.holds = std::vector<bool>(runs.size())};
  const auto continues = [&](std::size_t row) {
    return bands[row].size() > 1 && bands[row - 1].size() > 1 &&
           bands[row][0]->top - bands[row - 1][0]->top < widest_row_step * bands[row][0]->height;
  };
  for (std::size_t begin = 0, end = 0; begin < bands.size(); begin = end) {
    for (end = begin + 1; end < bands.size() && continues(end);) ++end;
    const auto rows = std::span(bands).subspan(begin, end - begin);
    if (!reads_as_table(rows)) continue;
    std::size_t first = runs.size();
    for (const Band& row : rows) {
      for (const Run* run : row) {
        const std::size_t index = run - runs.data();
        tables.holds[index] = true;
        first = std::min(first, index);
      }
    }
    tables.by_first_run[first] = table_of(rows);
  }
  return tables;
}

}  // namespace assay::pdf
