#include <gmock/gmock.h>

#include "assay/base/files.h"
#include "assay/io/pages/converters.h"
#include "assay/io/pages/pdf_layout.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

std::string html(std::string_view page) { return convert_html("a.html", page).text; }
std::string pdf_text(const std::string& name) {
  return convert_pdf(name, read_file(sample_document(name))).text;
}

TEST(Html, KeepsWhatThePageSaysAndNothingElse) {
  const Converted page = convert_html("a.html", R"(<!doctype html><title>Mill &amp; co</title>
    <style>p {}</style><script>var a = "<p>no";</script>
    <header><a href=/>Home</a> <a href=/b>Blog</a></header><nav>Menu</nav>
    <div class="x sidebar"><a href=/c>Other page</a></div>
    <h1>The <em>mill</em></h1><p>It is
      o<b>l</b>d&nbsp;&mdash; 10<sup>2</sup> years.<p hidden>No<p style="display: none">No</p>
    <ul class=menu><li>Soup<ol start=3><li><p>Leek</p></ol><li>Tea</ul>
    <dl><dt>Built<dd>1902</dl><p>&lt;!-- shown</p><footer>Privacy</footer></html><p>Late.)");
  EXPECT_EQ(page.title, "Mill & co");
  EXPECT_EQ(page.text,
            "# The mill\n\nIt is old — 10^2 years.\n\n- Soup\n    3. Leek\n- Tea\n\nBuilt: "
            "1902\n\n\\<!-- shown\n\nLate.\n");
}

TEST(Html, KeepsAHeadingThatIsALink) {
  EXPECT_EQ(html("<article><header><h2><a class=header href=#a>Tea</a></h2></header>"), "## Tea\n");
}

TEST(Pdf, AStretchedParagraphIsNoTable) {
  pdf::Page page{.height = 800};
  for (const double top : {100, 112}) {
    double left = 50;
    for (const char* word : {"the", "mill", "ground", "fine", "wheat"}) {
      page.runs.push_back(
          {.text = word, .left = left, .top = top, .right = left + 30, .height = 10});
      left += 45;
    }
  }
  EXPECT_EQ(pdf::pages_as_text({&page, 1}),
            "the mill ground fine wheat the mill ground fine wheat\n");
}

TEST(Html, GivesEachCellItsHeaders) {
  EXPECT_EQ(html("<table><caption>Sales (USD m)</caption><tr><th rowspan=2>Site<th colspan=2>Sales"
                 "<tr><th>2020<th>2021<tr><td rowspan=2>A|B<td>1<td>2<tr><td>3<td>4</table>"),
            "Sales (USD m)\n\n| Site | Sales, 2020 | Sales, 2021 |\n| --- | --- | --- |\n"
            "| A\\|B | 1 | 2 |\n| A\\|B | 3 | 4 |\n");
  EXPECT_EQ(html("<table><tr><th>Born:<td>1867<tr><th>Field<td>Physics</table>"),
            "- Born: 1867\n- Field: Physics\n");
}

TEST(Html, ReadsTheCharsetThatIsTrue) {
  EXPECT_EQ(html("<meta charset=iso-8859-1><p>\x93"
                 "caf\xE9\x94"),
            "“café”\n");
  EXPECT_EQ(html("<meta charset=iso-8859-1><p>café"), "café\n");
  EXPECT_EQ(html("<meta content='text/html; charset=Shift_JIS'><p>\x93\x8C\x8B\x9E"), "東京\n");
}

TEST(Html, RefusesWhatItCannotReadWhole) {
  std::string deep;
  std::string wide = "<table>";
  for (int i = 0; i < 6000; ++i) {
    deep += "<div>";
    wide += "<tr><td colspan=1000>x";
  }
  EXPECT_EQ(html(deep.substr(0, 5000) + "End."), "End.\n");
  EXPECT_THAT(error_of([&] { html(deep + "End."); }),
              AllOf(HasSubstr("a.html"), HasSubstr("limit")));
  EXPECT_THAT(error_of([&] { html(wide); }), AllOf(HasSubstr("a.html"), HasSubstr("limit")));
}

TEST(Docx, ReadsHeadingsListsAndMergedCells) {
  const std::string bytes = read_file(sample_document("handbook.docx"));
  const Converted handbook = convert_docx("a.docx", bytes);
  EXPECT_EQ(handbook.title, "Staff handbook");
  EXPECT_EQ(handbook.text,
            "# Leave\n\nStaff get 25 days & more.\n\n- Ask first\n\n| Site | Year | Days |\n| --- "
            "| --- | --- |\n"
            "| North | 2020 | 24 |\n| North | 2021 | 25 |\n");
  EXPECT_THAT(error_of([&] { convert_docx("a.docx", bytes.substr(0, 999)); }), HasSubstr("a.docx"));
}

TEST(Pdf, FindsHeadingsParagraphsListsAndTables) {
  EXPECT_EQ(pdf_text("a.pdf"),
            "# Orla Works\n\n## Annual Report 2020\n\n\f\n\n## Results\n\nDemand was steady in "
            "most markets, although the "
            "cost of energy remained a concern for Orla Works, its customers and its suppliers "
            "alike. Revenue for the year "
            "was $512 million.\n\n- Paper\n- Card\n\n\f\n\n| Site | Staff | Area (m2) |\n| --- | "
            "--- | --- |\n"
            "| North mill | 120 | 900 |\n| Depot |  | 75 |\n");
}

TEST(Pdf, FollowsASentenceAcrossColumnsAndPages) {
  EXPECT_EQ(pdf_text("columns.pdf"),
            "The mill was built on the left bank of the river, where the international road "
            "crosses it, and it ground "
            "wheat for all of the valley until \fthe flood of 1961.\n");
}

TEST(Pdf, ReadsChineseInAFontThatIsNotEmbedded) {
  EXPECT_EQ(pdf_text("chinese.pdf"), "北京是中国的首都。\n");
}

TEST(Pdf, SaysWhyItCannotBeRead) {
  EXPECT_THAT(error_of([] { pdf_text("encrypted.pdf"); }), HasSubstr("encrypted.pdf is encrypted"));
  EXPECT_THAT(error_of([] { pdf_text("scanned.pdf"); }), HasSubstr("OCR"));
  EXPECT_THAT(error_of([] { convert_pdf("a.pdf", "%PDF-1.7 cut"); }),
              HasSubstr("a.pdf is damaged"));
}

}  // namespace
}  // namespace assay::test
