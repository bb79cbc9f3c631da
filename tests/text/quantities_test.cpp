#include "assay/text/quantities.h"

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

namespace assay::test {
namespace {

using testing::ElementsAre;

std::vector<double> values_in(std::string_view text) {
  std::vector<double> values;
  for (const Number& number : find_numbers(text)) values.push_back(number.value);
  return values;
}

std::vector<std::string> dates_in(std::string_view text) {
  std::vector<std::string> dates;
  for (const Date& date : find_dates(text))
    dates.push_back(fmt::format("{}-{}-{}", date.year, date.month, date.day));
  return dates;
}

TEST(Quantities, NumbersInDigitsAndWords) {
  EXPECT_THAT(values_in("1,200, -3.5, 120k, $2 million, 21st, 3万, 1990-95, B52"),
              ElementsAre(1200, -3.5, 120e3, 2e6, 21, 3e4, 1990, 95));
  EXPECT_THAT(values_in("Forty-two; two hundred and five thousand; one and two; someone"),
              ElementsAre(42, 205e3, 1, 2));
  EXPECT_THAT(values_in("one million and two million; two hundred and three hundred"),
              ElementsAre(1e6, 2e6, 200, 300));
  EXPECT_THAT(values_in("one million and two hundred thousand"), ElementsAre(1.2e6));
}

TEST(Quantities, DatesInEachOrder) {
  for (const char* text : {"on 7 November 1867.", "Nov. 7th, 1867", "the 7th of November, 1867",
                           "1867-11-07", "生于1867年11月7日"})
    EXPECT_THAT(dates_in(text), ElementsAre("1867-11-7")) << text;
  EXPECT_THAT(dates_in("7/11/1867, 25.12.2001"),
              ElementsAre("1867-11-7", "1867-7-11", "2001-12-25"));
  EXPECT_THAT(dates_in("May 1900, June 3 and 1934"), ElementsAre("1900-5-0", "0-6-3"));
}

RC_GTEST_PROP(Quantities, SpansLieInAnyText, ()) {
  std::string text;
  for (const char* piece : *rc::gen::container<std::vector<const char*>>(
           rc::gen::element<const char*>("1", "07", "1867", "-", "−", "/", ".", ",", " ", "May",
                                         "one", "hundred", "年", "月", "é", "k")))
    text += piece;
  for (const Number& number : find_numbers(text))
    RC_ASSERT(number.span.begin < number.span.end && number.span.end <= text.size());
  for (const Date& date : find_dates(text))
    RC_ASSERT(date.span.begin < date.span.end && date.span.end <= text.size());
}

}  // namespace
}  // namespace assay::test
