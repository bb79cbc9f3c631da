#pragma once

#include <cstddef>
#include <string_view>

#include "assay/text/span.h"

namespace assay {

// Punctuation that may end a sentence.
struct Stop {
  Span marks;              // ".", "?!" or ". . ."
  std::size_t closed = 0;  // after the quotes and brackets that close there
  std::size_t end = 0;     // after citation marks and a smiley too
  std::size_t next = 0;    // where the next sentence would start
};

enum class Ruling { ends, continues, left_to_icu };

bool is_stop_mark(char32_t code);

// `at` is the position of a stop mark.
Stop read_stop(std::string_view text, std::size_t at);

// Decides the cases that Unicode's rules for sentence boundaries get wrong.
Ruling judge_stop(std::string_view text, const Stop& stop);

}  // namespace assay
