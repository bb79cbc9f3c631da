#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

enum class UnitKind { sentence, heading, table_row, code };

// A piece of a text that is read as one: a sentence, a heading, a table's row or a block of code.
struct Unit {
  UnitKind kind = UnitKind::sentence;
  Span span;
  // The words alone, on one line, without markup or citation marks. A row names its columns.
  std::string text;
  std::size_t paragraph = 0;           // shared by the units of one paragraph or list item
  std::optional<std::size_t> heading;  // the unit that heads this one's section
  std::optional<std::size_t> lead_in;  // the unit that introduces this one's list or table
  bool starts_item = false;            // the first sentence of a list item
  std::vector<std::string> citations;  // the marks that were taken out of `text`
  std::size_t words_begin = 0;         // in `span`, after a list item's number or bullet
};

// Reads Markdown or plain text. Units are in order and do not overlap.
// Takes time linear in the length of the text. Thread-safe.
std::vector<Unit> read_units(std::string_view text);

}  // namespace assay
