// A PDF holds only words and their boxes. Paragraphs, headings and tables are told from those.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "assay/io/pages/page_writer.h"

namespace assay::pdf {

// Words on one line with no wide gap between them. Lengths are in points, from the top left.
struct Run {
  std::string text;
  double left = 0;
  double top = 0;
  double right = 0;
  double height = 0;
  std::size_t words = 1;
  double first_word_width = 0;
};

struct Page {
  double height = 0;
  std::vector<Run> runs;  // in reading order
};

struct PageTables {
  std::map<std::size_t, Table> by_first_run;
  std::vector<bool> holds;  // for each run
};

PageTables find_tables(std::span<const Run> runs);

std::string pages_as_text(std::span<const Page> pages);

}  // namespace assay::pdf
