#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// What opens an item of a list: "•", "-", "2.", "b)", "(iv)" or "• 9.".
struct ListMarker {
  std::size_t end = 0;      // where the item's words start
  int number = 0;           // 1 for "1." and "a."; 0 for a bare bullet
  std::string_view suffix;  // what follows the number: ".", ")" or ".)"
};

// A marker must have words after it, so "42." alone is none.
std::optional<ListMarker> list_marker_at(std::string_view text, std::size_t at);

// A bullet that means nothing else, unlike "-" and "*".
bool is_bullet(char32_t code);

// The end of the citation mark that starts at `at`: "[1]", "[1, 2]", "[^a]", "【1†source】",
// "(Passage 2)" or "(Source: x)".
std::optional<std::size_t> citation_end(std::string_view text, std::size_t at);

// The citation marks of a sentence, with a label such as "passage 1:" at its start.
std::vector<Span> find_citations(std::string_view sentence);

}  // namespace assay
