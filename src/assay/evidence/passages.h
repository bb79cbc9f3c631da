#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/io/document.h"

namespace assay {

// A sentence, a row or a value of a document; or a piece of one that is very long.
struct Passage {
  std::size_t document = 0;  // in a library
  Span span;
  Place place;       // in the source, also when the document is an excerpt
  std::string text;  // as a checker reads it: without markup, and a row with its columns' names
  UnitKind kind = UnitKind::sentence;
  std::size_t paragraph = 0;           // the rows of a table share one
  std::optional<std::size_t> heading;  // other passages of the same list
  std::optional<std::size_t> lead_in;
};

// In the order of the text.
std::vector<Passage> passages_of(const Document& document);

// The nearest few above `passages[index]`, innermost first.
std::vector<std::size_t> headings_above(const std::vector<Passage>& passages, std::size_t index);

}  // namespace assay
