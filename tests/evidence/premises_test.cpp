#include "assay/evidence/premises.h"
#include "assay/evidence/json_units.h"

#include <gmock/gmock.h>

namespace assay {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr Scope narrow{.matches = 3, .least_news = 0.1, .bytes = 600};

Premise premise_for(const Library& library, std::string_view claim, Scope scope = narrow) {
  const Shelf only{&library};
  return select_premises({&only, 1}, claim, {&scope, 1}).at(0);
}

std::string filler(int sentences) {
  std::string text;
  for (int i = 0; i < sentences; ++i) text += "Shelf " + std::to_string(i) + " holds boxes. ";
  return text;
}

TEST(Premises, JoinSentencesThatLieFarApartUnderTheirTitle) {
  const Library library(
      {{"a", "Orla Works",
        "The mill opened in 1902. " + filler(5000) + "It was rebuilt in brick."}});
  EXPECT_THAT(premise_for(library, "The mill opened in 1902 and was rebuilt in brick.").text,
              AllOf(testing::StartsWith("Orla Works. The mill opened in 1902."),
                    HasSubstr("rebuilt in brick"), testing::SizeIs(testing::Lt(200))));
}

TEST(Premises, AreFoundAmongThousandsOfDocumentsWithTheSameWords) {
  std::vector<Document> reports;
  for (int i = 0; i < 3000; ++i) {
    const std::string figure = i < 5 ? "45" : "17";
    reports.push_back(
        {std::to_string(i), "Other annual report", "The revenue was " + figure + " million."});
  }
  reports.push_back({"a", "Orla annual report", "The revenue was 12 million."});
  const Library library(std::move(reports));
  EXPECT_THAT(premise_for(library, "Orla's revenue was 45 million.").text,
              HasSubstr("Orla annual report. The revenue was 12 million."));
  EXPECT_THAT(premise_for(library, "Its revenue doubled.").text, HasSubstr("The revenue was"));
}

TEST(Premises, LeaveOutPagesAboutAnUnrelatedThing) {
  const Library library(
      {{"a", "Kelpie K2",
        "# Kelpie K2\n\nThe Kelpie K2 is a drone by Orla. It weighs 18 kilograms."},
       {"b", "Narwhal (boat)", "Narwhal is a boat. Its battery lasts 30 hours."},
       {"c", "Orla Works", "Orla Works is a firm. Its seat is Bergen."},
       {"d", "Dock One", "Dock One is a charger for the Kelpie. Charging takes two hours."},
       {"e", "Prices", "Prices rose in May. Each drone costs 900 euros."}});
  const auto read_for = [&](const char* claim) { return premise_for(library, claim).text; };
  EXPECT_THAT(read_for("The Kelpie K2's battery lasts 30 hours."), Not(HasSubstr("30 hours")));
  EXPECT_THAT(read_for("Narwhal's battery outlasts the Kelpie K2's."), HasSubstr("30 hours"));
  EXPECT_THAT(read_for("The Kelpie K2's maker has its seat in Bergen."), HasSubstr("Bergen"));
  EXPECT_THAT(read_for("Charging the Kelpie K2 takes two hours."), HasSubstr("two hours"));
  EXPECT_THAT(read_for("The Kelpie K2 costs 900 euros."), HasSubstr("900 euros"));
  EXPECT_THAT(read_for("Prices of a battery that lasts 30 hours rose."), HasSubstr("30 hours"));
}

TEST(Premises, BringHeadingsLeadInsAndAntecedents) {
  const Library library({{"a", "",
                          "# Basic plan\n\nIt excludes:\n\n- backups\n\n# People\n\nAna Ruiz "
                          "joined. She sings. She paints."}});
  EXPECT_EQ(premise_for(library, "backups").text, "Basic plan. It excludes: backups");
  EXPECT_EQ(premise_for(library, "Someone paints").text, "People. Ana Ruiz joined. She paints.");
}

TEST(Premises, NeighboursStayWithinTheirDocument) {
  const Library library({{"a", "", "Other matter."}, {"b", "", "Before. The kiln is hot. After."}});
  EXPECT_EQ(
      premise_for(library, "kiln", {.matches = 1, .bytes = 99, .bytes_with_neighbours = 99}).text,
      "Before. The kiln is hot. After.");
}

TEST(Premises, FindTheEndOfOneEndlessSentence) {
  std::string text;
  for (int i = 0; i < 20'000; ++i) text += "and so on ";
  const Library library({{"a", "", text + "the kiln is hot"}});
  EXPECT_THAT(premise_for(library, "The kiln is hot.").text, HasSubstr("the kiln is hot"));
}

TEST(Premises, LeaveOutChanceMatchesFarAway) {
  const Library library({{"a", "",
                          "The Orla paper mill opened beside the river. " + filler(2000) +
                              "Soup is served in autumn."}});
  EXPECT_EQ(
      premise_for(library, "The Orla paper mill opened beside the river in autumn.").quotes.size(),
      1);
}

TEST(Premises, AValueKeepsItsUnit) {
  const Library library(
      {{"a", "",
        R"({"weight": {"value": 12, "unit": "kg"}, "height": {"value": 3, "unit": "m"}})"}});
  EXPECT_EQ(premise_for(library, "Its weight is 12 kg.").text, "Weight: value: 12; unit: kg");
}

TEST(Premises, JsonReadsAsStatements) {
  const std::string json = R"({"hasGarden": false, "music": null, "name": "Caf\u00e9 Uno"})";
  const Library library({{"a", "", json}});
  const Premise premise = premise_for(library, "It has a garden and music.");
  EXPECT_THAT(premise.text,
              AllOf(HasSubstr("Has garden: no"), HasSubstr("Café Uno"), Not(HasSubstr("usic"))));
  EXPECT_EQ(premise.quotes.at(0)->span.of(json), R"("hasGarden": false)");
}

TEST(Premises, AHugeKeyIsNotRepeatedForEveryValue) {
  const std::string json = "{\"" + std::string(100'000, 'k') + R"(": ["Tea is hot.", 2]})";
  const std::vector<Unit> units = read_json_units(json).value_or(std::vector<Unit>());
  ASSERT_EQ(units.size(), 2);
  EXPECT_LT(units[1].text.size(), 1000);
}

TEST(Premises, ASmallObjectIsReadWhole) {
  const std::string json = R"({"stars": 4, "parking": {"lot": true, "valet": false}})";
  const Library library({{"a", "", json}});
  const Premise premise = premise_for(library, "There is no valet.");
  EXPECT_THAT(premise.text, HasSubstr("Parking: lot: yes; valet: no"));
  EXPECT_EQ(premise.quotes.at(0)->span.of(json), R"({"lot": true, "valet": false})");
}

TEST(Premises, CountSpansInCodePoints) {
  const Library library({{"a", "", "🙂 Café.\r\n\r\nThe kiln is hot."}});
  const Passage passage = *premise_for(library, "kiln").quotes.at(0);
  EXPECT_EQ(passage.place.code_point, 11);
  EXPECT_EQ(passage.place.line, 3);
  EXPECT_EQ(Library({{"a", "", "One.\r\rTwo."}}).passages().back().place.line, 3);
}

}  // namespace
}  // namespace assay
