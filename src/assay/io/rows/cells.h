// Lines of CSV and its kin, as spreadsheets and scripts write them.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/io/byte_stream.h"
#include "assay/text/span.h"

namespace assay {

inline constexpr std::string_view delimiters = "\t;,|";

// Places count from the stream's next byte.
struct CellLine {
  std::vector<std::string> values;  // not yet decoded
  std::vector<Span> spans;          // with their quotes
  std::size_t next = 0;             // where the next line starts
  bool has_open_quote = false;

  // The cells that are not blank.
  std::size_t filled() const;
  // Also true for the fence of a table that was pasted from a chat.
  bool is_blank() const { return filled() == 0 || (filled() == 1 && values[0].starts_with("```")); }
};

// The line that starts `at` bytes ahead, or nothing at the end. It takes nothing from the stream.
std::optional<CellLine> peek_cells(ByteStream& stream, std::size_t at, char delimiter);

struct Header {
  char delimiter = ',';
  std::size_t at = 0;  // bytes ahead; what comes before is a title or a note
};

// The fullest of the next `most_lines` that has a cell which `is_wanted`, split in any usual way.
std::optional<Header> find_header(ByteStream& stream, std::size_t most_lines,
                                  const std::function<bool(std::string_view)>& is_wanted);

// For a table whose columns are not known: the split that gives the most even lines, and the first
// line that fills them.
Header guess_header(ByteStream& stream);

}  // namespace assay
