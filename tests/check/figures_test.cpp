#include "assay/check/figures.h"

#include <gmock/gmock.h>

#include <random>

#include "assay/check/negation.h"
#include "assay/check/verifier.h"
#include "assay/text/measures.h"
#include "assay/text/unicode.h"

namespace assay::test {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;  // evidence, claim

const Cases equal = {{"1,200,000 dollars", "$1.2 million"},
                     {"$1.2 million", "1,200,000 dollars"},
                     {"€5bn", "5 billion euros"},
                     {"$3m", "$3,000,000"},
                     {"39.6%", "about 40%"},
                     {"39.6 percent", "40%"},
                     {"19,700 km", "nearly 20,000 km"},
                     {"412 feet", "125.6 metres"},
                     {"412 feet", "more than 400 feet"},
                     {"100 °C", "212 degrees Fahrenheit"},
                     {"two hours", "120 minutes"},
                     {"forty-two tonnes", "42,000 kg"}};
const Cases unequal = {{"412 feet", "412 metres"},
                       {"$1.2 million", "$1.2 billion"},
                       {"$12 million", "€12 million"},
                       {"39.6%", "about 60%"},
                       {"39.6%", "36.9%"},
                       {"412 feet", "more than 500 feet"},
                       {"30 °C", "30 °F"},
                       {"5 mg", "5 g"},
                       {"80 pounds", "80 kg"},
                       {"5 percentage points", "5%"}};

TEST(Figures, ThatHoldAreGivenInTheClaimsWords) {
  Cases cases = equal;
  cases.insert(cases.end(), {{"7 November 1867", "November 7th, 1867"},
                             {"1867-11-07", "7 Nov. 1867"},
                             {"17:30", "5:30 p.m."},
                             {"twelve", "12"}});
  for (const auto& [given, claimed] : cases) {
    const FigureComparison comparison =
        compare_figures("It is " + given + " now", "It is " + claimed + " now");
    EXPECT_EQ(comparison.fit, Fit::holds) << claimed;
    EXPECT_EQ(comparison.evidence, "It is " + claimed + " now");
  }
}

TEST(Figures, TakeNothingFromANeighbourThatIsNoPartOfThem) {
  const auto last_in = [](const char* text) { return find_measures(text).back().number.value; };
  EXPECT_EQ(last_in("It was founded in 1998 and 45 people work there."), 45);
  EXPECT_EQ(last_in("the season of 1998–99"), 1999);
  EXPECT_EQ(last_in("the season of 1999–00"), 2000);
  EXPECT_EQ(last_in("She taught there from 1998 to 99."), 1999);
  EXPECT_EQ(last_in("The staff grew in 1998 to 99 people."), 99);
  EXPECT_EQ(last_in("The staff grew in 1998 to 45."), 45);
  EXPECT_EQ(last_in("a $20 T-shirt"), 20);
  EXPECT_EQ(last_in("a $20m-a-year deal"), 20e6);
}

TEST(Figures, Clash) {
  Cases cases = unequal;
  cases.insert(cases.end(), {{"1934", "1944"},
                             {"4 July 1934", "1944"},
                             {"4 July 1934", "14 July 1934"},
                             {"4 July 1934", "June 1934"},
                             {"1985", "the 1990s"},
                             {"17:00", "9 PM"},
                             {"320 people", "230 people"},
                             {"over 400 metres", "over 400 feet"}});
  for (const auto& [given, claimed] : cases) {
    const FigureComparison comparison = compare_figures("It is " + given, "It is " + claimed);
    EXPECT_EQ(comparison.fit, Fit::clashes) << claimed;
    EXPECT_EQ(comparison.evidence, "It is " + given);
  }
  EXPECT_EQ(compare_figures("She died in France.", "She died in 1934.").fit, Fit::missing);
}

TEST(Figures, ThatMayFollowAreLeftToTheModel) {
  const Cases cases = {{"prizes in 1903 and 1911", "two prizes"},
                       {"from 1998–99", "in 1999"},
                       {"$5 to $10 million", "$5 million"},
                       {"10-15 km", "10 km"},
                       {"Revenue (USD million): 637", "$637 million"},
                       {"In millions. Sales: $637", "$637 million"},
                       {"Margin (%): 39.6", "about 40%"},
                       {"share: 0.396", "39.6%"},
                       {"Visitors (thousands): 12", "12,000 visitors"},
                       {"4 July 1934", "in July 1934"},
                       {"in 1994", "in the 1990s"},
                       {"in 1934", "before 1940"},
                       {"about 40%", "39.6%"},
                       {"about 885 km", "about 895 km"},
                       {"£80", "80 pounds"},
                       {"a virus", "COVID-19 and B12"},
                       {"from 3 to 5 May, and 1 June", "on May 3"}};
  for (const auto& [given, claimed] : cases)
    EXPECT_LE(compare_figures(given, claimed).fit, Fit::unclear) << claimed;
  EXPECT_EQ(compare_figures("about 885 km", "about 895 km").evidence, "about 885 km");
  EXPECT_EQ(compare_figures("not 300 m", "more than 100 m").evidence, "not 300 m");
}

TEST(Figures, AnyTextAgreesWithItself) {
  const std::vector<std::string> parts = {
      "1", "25", "1999",     "0",   " ",    " ",      "-",    "–",  ":", ".",  ",",  "$",   "€",
      "%", "m",  " million", " km", "May ", "about ", " to ", "pm", "é", "五", "年", "two", "s"};
  std::mt19937 random(1);
  for (int round = 0; round < 3000; ++round) {
    std::array<std::string, 2> texts;
    for (std::string& text : texts) {
      for (std::size_t left = random() % 9; left > 0; --left)
        text += parts[random() % parts.size()];
    }
    EXPECT_LE(compare_figures(texts[0], texts[0]).fit, Fit::unclear) << texts[0];
    EXPECT_TRUE(is_valid_utf8(compare_figures(texts[0], texts[1]).evidence)) << texts[0];
  }
}

TEST(Negation, CountsOnlyInARestatement) {
  EXPECT_TRUE(
      differs_in_sign("The drug was approved in Europe.", "The drug wasn't approved in Europe."));
  EXPECT_TRUE(
      differs_in_sign("The firm failed to meet its target.", "The firm did meet its target."));
  EXPECT_FALSE(differs_in_sign("The drug was never approved.", "The drug was not approved."));
  EXPECT_FALSE(differs_in_sign("It sells not only tea but coffee.", "It sells tea."));
  EXPECT_FALSE(differs_in_sign("The mill opened, but it did not last.", "The mill opened."));
  EXPECT_FALSE(differs_in_sign("It was not sold at first. It was sold in May.", "It was sold."));
}

TEST(Negation, MayStandInAnyWord) {
  for (const char* evidence :
       {"No control systems were hit.", "None of the control systems were hit.",
        "Neither control system was hit.", "Control systems hit: no.", "Control systems hit: false",
        "It ended without control systems being hit."}) {
    EXPECT_FALSE(differs_in_sign(evidence, "Control systems were not hit.")) << evidence;
    EXPECT_FALSE(differs_in_sign("Control systems were not hit.", evidence)) << evidence;
  }
}

TEST(RealVerifier, GetsFiguresRight) {
  const auto verifier = load_verifier();
  for (const Cases* cases : {&equal, &unequal}) {
    for (const auto& [given, claimed] : *cases) {
      const auto sentence = [](const std::string& figure) {
        return "The survey put the total at " + figure + ".";
      };
      const Judgement judgement =
          wait_for(verifier->ask({{sentence(given), sentence(claimed)}})).at(0);
      EXPECT_GT(cases == &equal ? judgement.support : judgement.contradiction, 0.5) << claimed;
    }
  }
}

}  // namespace
}  // namespace assay::test
