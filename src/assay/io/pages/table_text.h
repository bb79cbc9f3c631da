#pragma once

#include <string>
#include <vector>

#include "assay/io/pages/page_writer.h"

namespace assay {

struct TableText {
  std::string caption;                  // a first row that is one cell across the table
  std::string markdown;                 // of a table with a header
  std::vector<std::string> loose_rows;  // of one without: "label: value; value"
};

// Throws an Error if merged cells would make more than limits::table_cells.
TableText table_text(const Table& table);

}  // namespace assay
