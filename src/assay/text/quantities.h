// Numbers and dates, as English writes them.
#pragma once

#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

struct Number {
  Span span;
  double value = 0;
  double last_place = 1;  // of what is written: 0.1 for "3.5", and 100,000 for "1.2 million"

  // True if this one, rounded or cut at `other`'s last place, is `other`.
  bool rounds_to(const Number& other) const;
};

// In digits or words: "1,200", "-3.5", "120k", "2 million", "21st", "forty-two".
std::vector<Number> find_numbers(std::string_view text);

struct Date {
  Span span;
  int year = 0;  // 0 if it is not given
  int month = 0;
  int day = 0;  // 0 if it is not given
};

// Those with a month: "7 November 1867", "Nov. 7th, 1867", "November 1867", "1867-11-07",
// "1867年11月7日". One such as "7/11/1867" is given in each order that it can be read in.
std::vector<Date> find_dates(std::string_view text);

}  // namespace assay
