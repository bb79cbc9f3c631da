#include "assay/text/sentences.h"

#include <gmock/gmock.h>
#include <rapidcheck.h>

#include "assay/text/pieces.h"
#include "assay/text/scan.h"
#include "assay/text/terms.h"
#include "assay/text/unicode.h"
#include "assay/text/units.h"
#include "support/generators.h"

namespace assay {
namespace {

// `marked` has a "|" wherever a sentence ends.
void expect_split(const std::string& marked) {
  std::string text = marked;
  std::erase(text, '|');
  const std::vector<Span> spans = split_sentences(text);
  for (std::size_t i = spans.size(); i-- > 0;) text.insert(spans[i].end, "|");
  EXPECT_EQ(text, marked);
}

TEST(Sentences, KnowsWhatIcuLacks) {
  expect_split("Dr. Lind met Prof. A. B. Okoro at 5 p.m. on Friday.| They ate.|");
  expect_split("It grew 3.5% to $1.2 bn.| See fig. 4 for more.|");
  expect_split("He moved to the U.S. in 1990.| The U.S. Senate met.|");
  expect_split("She said \"Stop now.\"| Then she left.|");
  expect_split("the pump failed.| we fixed it.|");
  expect_split("Bring pens, paper, etc. and a lamp.|");
  expect_split("Write to ana@example.org.| She answers.|");
  expect_split("It rained.[1]| It poured [2].|");
  expect_split("A line that was wrapped by an editor at some\ncolumn goes on.|\n\nA new one|");
  expect_split("东京是首都。|它很大！|");
  expect_split("「行こう。」と彼は言った。|雨だった。|");
}

rc::Gen<std::string> odd_text() {
  return test::text_from({"Mr", ".",     ". ",  "? ", " ",    "\n",  "\n\n",  "\r\n", "word", "It",
                          "é",  "東京",  "。",  "\"", "- ",   "1. ", "# ",    "**",   "`",    "```",
                          "|",  "|---|", "[1]", "[",  "](x)", "<b>", "&amp;", "    ", "> ",   ":"});
}

void require_whole_and_in_order(const std::string& text, const std::vector<Span>& spans) {
  std::size_t end = 0;
  for (const Span span : spans) {
    RC_ASSERT(end <= span.begin && span.begin < span.end && span.end <= text.size());
    RC_ASSERT(scan::trim(Span{end, span.begin}.of(text)).empty());
    RC_ASSERT(is_valid_utf8(span.of(text)));
    end = span.end;
  }
  RC_ASSERT(scan::trim(text.substr(end)).empty());
}

TEST(Sentences, LoseOnlyWhiteSpace) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = *odd_text();
    require_whole_and_in_order(text, split_sentences(text));
  }));
}

TEST(Pieces, FitAndLoseOnlyWhiteSpace) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = *odd_text();
    const auto most = *rc::gen::inRange<std::size_t>(4, 40);
    const std::vector<Span> pieces = cut_into_pieces(text, most);
    require_whole_and_in_order(text, pieces);
    for (const Span piece : pieces) RC_ASSERT(piece.size() <= most);
  }));
}

TEST(Units, AreInOrderAndPointBack) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = *odd_text();
    const std::vector<Unit> units = read_units(text);
    for (std::size_t i = 0; i < units.size(); ++i) {
      RC_ASSERT(units[i].span.end <= text.size() && is_valid_utf8(units[i].span.of(text)));
      if (i > 0) RC_ASSERT(units[i - 1].span.end <= units[i].span.begin);
      RC_ASSERT(units[i].lead_in < i && units[i].heading < i);
    }
  }));
}

TEST(Units, ReadMarkdown) {
  const std::string text =
      "# Tea\n\nIt has **two** [kinds](http://example.org) [1]:\n\n- green\n- black\n\n"
      "| Kind | Heat |\n|---|---|\n| green | 80 |\n\n```\nbrew(); wait();\n```\n";
  const std::vector<Unit> units = read_units(text);
  ASSERT_EQ(units.size(), 7);
  EXPECT_EQ(units[0].kind, UnitKind::heading);
  EXPECT_EQ(units[1].text, "It has two kinds:");
  EXPECT_EQ(units[3].span.of(text), "black");
  EXPECT_EQ(units[3].lead_in, 1);
  EXPECT_EQ(units[3].heading, 0);
  EXPECT_EQ(units[5].text, "Kind: green; Heat: 80");
  EXPECT_EQ(units[6].kind, UnitKind::code);
}

TEST(Units, DropColourCodes) {
  EXPECT_EQ(read_units("\x1b[1;32mTea is hot.\x1b[0m").at(0).text, "Tea is hot.");
}

TEST(Terms, MatchAcrossCaseAccentsEndingsAndSeparators) {
  EXPECT_EQ(content_terms("The CAFÉS studied 1,200"), content_terms("a cafe studies 1200"));
  EXPECT_NE(content_terms("1.5"), content_terms("15"));
  EXPECT_THAT(content_terms("东京大学"), testing::Contains("大学"));
}

}  // namespace
}  // namespace assay
