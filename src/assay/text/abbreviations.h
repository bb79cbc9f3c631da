#pragma once

#include <string_view>

namespace assay {

// What a full stop after a word means depends on the kind of word, and on what follows.
enum class Abbreviation {
  none,
  leading,        // "Mr.", "e.g.": never ends a sentence
  before_number,  // "No.", "fig.": a plain word, unless a number follows
  in_name,        // "Inc.", "U.S.", an initial: ends one only before a typical first word
  trailing,       // "etc.", "oz.": ends one before any capital
  clock,          // "p.m.": likewise, but a day or a time zone may follow
};

// `word` comes without its last stop, as in "U.S".
Abbreviation classify_abbreviation(std::string_view word);

// A word such as "The" or "However" that has a capital only where it starts a sentence.
bool is_typical_first_word(std::string_view word);

// A word such as "vitamin" or "step" that is followed by a letter or number of its own.
bool takes_label(std::string_view word);

bool is_calendar_word(std::string_view word);

}  // namespace assay
