// Finding a right answer among the words of a response.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "assay/text/quantities.h"

namespace assay {

// A word, a number, a date, one character of Chinese or Japanese, or a mark between phrases.
struct Word {
  std::string text;  // without case or accents; "," "/" "-" or "." for a mark
  bool is_mark = false;
  bool has_capital = false;
  bool is_all_capitals = false;
  bool is_given = false;  // the question has it
  std::optional<Number> number;
  std::vector<Date> dates;  // each way to read it

  bool is_quantity() const { return number || !dates.empty(); }
  // False for marks, articles, hedges and the like.
  bool has_content() const;
};

using Words = std::vector<Word>;

Words words_in(std::string_view text);
void mark_given(Words& words, const Words& question);
// But for marks.
bool is_same_text(const Words& one, const Words& other);

// The runs of `said` that give `answer` and are not denied. The answer's words may come in any
// order, and those that the question has may be left out.
std::vector<Span> find_answer(const Words& said, const Words& answer);

}  // namespace assay
