#include "assay/io/input/documents.h"

#include <archive.h>
#include <archive_entry.h>
#include <gmock/gmock.h>

#include "assay/base/files.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::string packed(std::string_view bytes, const char* filter) {
  std::string result(1 << 20, '\0');
  std::size_t size = 0;
  archive* writer = archive_write_new();
  archive_write_add_filter_by_name(writer, filter);
  archive_write_set_format_raw(writer);
  archive_write_set_bytes_per_block(writer, 0);
  archive_write_open_memory(writer, result.data(), result.size(), &size);
  archive_entry* entry = archive_entry_new();
  archive_entry_set_filetype(entry, AE_IFREG);
  archive_write_header(writer, entry);
  archive_write_data(writer, bytes.data(), bytes.size());
  archive_entry_free(entry);
  archive_write_free(writer);
  return result.substr(0, size);
}

class Reading : public testing::Test {
 protected:
  std::vector<Document> read(const std::string& path, const FieldMap& map = {}) {
    std::vector<Document> documents;
    testing::internal::CaptureStderr();
    faults = read_documents_in(
        path, map, [&](const Document& document, double) { documents.push_back(document); });
    warnings = testing::internal::GetCapturedStderr();
    return documents;
  }
  std::vector<std::string> summary(const std::string& path, const FieldMap& map = {}) {
    std::vector<std::string> lines;
    for (const Document& document : read(path, map))
      lines.push_back(document.source + "|" + document.title + "|" + document.text);
    return lines;
  }
  std::vector<std::string> rows(std::string_view csv) {
    const Document table = read(folder.write("t.csv", csv)).at(0);
    std::vector<std::string> lines = {table.title};
    for (const Unit& unit : table.units) {
      if (unit.kind == UnitKind::table_row) lines.push_back(unit.text);
    }
    return lines;
  }

  ScratchFolder folder;
  ReadFaults faults;
  std::string warnings;
};

TEST_F(Reading, EveryLayoutOfACorpusGivesTheSameDocument) {
  const std::vector<std::pair<const char*, const char*>> files = {
      {"own.jsonl", R"({"id": 7, "title": "Tea", "text": "Tea & milk."})"},
      {"beir.jsonl", R"({"_id": "7", "title": "Tea", "text": "Tea & milk.", "metadata": {}})"},
      {"sections.json", R"([{"ID": 7, "Title": "Tea", "text": ["Tea & milk."]}])"},
      {"sorted.json", R"([{"content": "Tea & milk.", "id": 7, "title": "Tea"}])"},
      {"wrapped.json", R"({"documents": [{"id": 7, "title": "Tea", "contents": "Tea & milk."}]})"},
      {"dpr.tsv", "id\ttext\ttitle\n7\t\"Tea & milk.\"\tTea\n"},
      {"wiki_00",
       R"({"id": "6", "revid": "1", "title": "Chai", "text": ""})"
       "\n"
       R"({"id": "7", "revid": "1", "url": "u", "title": "Tea", "text": "Tea &amp; milk."})"},
      {"wiki_01", "<doc id=\"7\" url=\"u\" title=\"Tea\">\nTea\n\nTea &amp; milk.\n</doc>\n"},
      {"cirrus.json", R"({"index": {"_id": "6"}})"
                      "\n"
                      R"({"namespace": 4, "title": "Help", "text": "No."})"
                      "\n"
                      R"({"index": {"_id": "7"}})"
                      "\n"
                      R"({"namespace": 0, "title": "Tea", "text": "Tea & milk."})"}};
  for (const auto& [name, bytes] : files) {
    EXPECT_THAT(summary(folder.write(name, bytes)), ElementsAre("7|Tea|Tea & milk.")) << name;
    for (const auto& [filter, ending] :
         {std::pair{"gzip", ".gz"}, {"bzip2", ".bz2"}, {"zstd", ".zst"}}) {
      // In two streams, as Wikipedia's dumps are.
      const std::string both = packed({bytes, 9}, filter) + packed(bytes + 9, filter);
      EXPECT_THAT(summary(folder.write(std::string(name) + ending, both)),
                  ElementsAre("7|Tea|Tea & milk."))
          << name << ending;
      EXPECT_FALSE(faults.any());
    }
  }
  EXPECT_THAT(summary(sample_document("pages.parquet")), ElementsAre("7|Tea|Tea is hot."));
  EXPECT_THAT(summary(sample_document("factscore.db")),
              ElementsAre("Tea|Tea|Tea is hot.\n\nIt is wet."));
  EXPECT_THAT(
      summary(folder.write("squad.json",
                           R"({"data": [{"title": "A_b", "paragraphs": [{"context": "C."}]}]})")),
      ElementsAre("A_b-0|A b|C."));
}

TEST_F(Reading, FieldsThatAreNotReadAreNamedAndCanBeChosen) {
  const std::string path =
      folder.write("a.jsonl", R"({"id": "k", "text": "T.", "more": {"notes": "N."}})");
  EXPECT_THAT(summary(path), ElementsAre("k||T."));
  EXPECT_THAT(warnings, HasSubstr("more"));
  const std::vector<std::string> rules = {"text=text", "text=more.notes"};
  EXPECT_THAT(summary(path, FieldMap(rules, std::array<std::string_view, 1>{"text"})),
              ElementsAre("k||T.\n\nN."));
}

TEST_F(Reading, OtherJsonIsEvidenceAsItWasWritten) {
  for (const std::string json :
       {"{\n \"name\": \"Uno\",\n \"reviews\": [{\"text\": \"Good.\"}]\n}\n",
        R"([{"a": 1}, {"a": 2}])"}) {
    const std::vector<Document> documents = read(folder.write("shop.json", json));
    ASSERT_EQ(documents.size(), 1);
    EXPECT_EQ(documents[0].text, json);
  }
}

TEST_F(Reading, ATableGivesRowsWithTheirHeadersAndUnits) {
  EXPECT_THAT(rows("Year,Revenue (USD m),Note\n2020,5,null\n2021,,\"a, \"\"b\"\"\"\n"),
              ElementsAre("t", "Year: 2020; Revenue (USD m): 5", "Year: 2021; Note: a, \"b\""));
  EXPECT_THAT(
      rows("\xEF\xBB\xBFOrla sales;;\r\n;;\r\nYear;Revenue;Share\r\n;EUR m;%\r\n2020;5,5;1,5\r\n"),
      ElementsAre("Orla sales", "Year: 2020; Revenue (EUR m): 5,5; Share (%): 1,5"));
}

TEST_F(Reading, AHugeColumnNameIsNotRepeatedInEveryRow) {
  EXPECT_THAT(rows("Year," + std::string(5000, 'x') + "\n2020,5\n"),
              ElementsAre("t", "Year: 2020; 5"));
}

TEST_F(Reading, StackedHeadersAreJoined) {
  for (const char* csv :
       {",2020,,2021,\nSite,Sales,Staff,Sales,Staff\nNorth,1,2,3,4\n",
        "```csv\nSite,2020,2020,2021,2021\n,Sales,Staff,Sales,Staff\nNorth,1,2,3,4\n```\n"}) {
    EXPECT_THAT(
        rows(csv),
        ElementsAre("t",
                    "Site: North; 2020, Sales: 1; 2020, Staff: 2; 2021, Sales: 3; 2021, Staff: 4"));
  }
}

TEST_F(Reading, ATitleSaysWhoseDocumentItIsAndOfWhatYear) {
  const auto title = [&](const char* name, const char* text) {
    return read(folder.write(name, text)).at(0).title;
  };
  EXPECT_EQ(read(sample_document("a.pdf")).at(0).title, "Orla Works, Annual Report 2020");
  EXPECT_EQ(title("a.md", "# Marie Curie\n\n## Early life\n\nShe was born in 1867.\n"),
            "Marie Curie");
  EXPECT_EQ(title("orla_2020.txt", "Revenue was 5."), "orla 2020");
  EXPECT_EQ(title("a.html", "<title>Report 2019</title><h1>Report 2020</h1><p>Revenue was 5."),
            "Report 2020");
}

TEST_F(Reading, FaultsAreNamedAndCounted) {
  EXPECT_EQ(read(folder.write("a.jsonl", "{\"text\": \"A\"}\n{\"text\n{\"text\": \"B\"}\n")).size(),
            2);
  EXPECT_EQ(faults.rows, 1);
  EXPECT_THAT(warnings, HasSubstr("a.jsonl:2"));
  const std::string whole = packed("Tea is hot, and has been for a long time.", "gzip");
  std::string bomb;
  for (const std::string part = packed(std::string(8'000'000, 'a'), "zstd");
       bomb.size() < 100 * part.size();)
    bomb += part;
  for (const auto& [name, bytes, cause] :
       {std::tuple{"cut.txt.gz", whole.substr(0, whole.size() - 12), "cut short"},
        {"bomb.txt.zst", bomb, "limit"},
        {"cut.parquet", read_file(sample_document("pages.parquet")).substr(0, 300), "Parquet"},
        {"old.docx", "\xD0\xCF\x11\xE0....", "password"}}) {
    EXPECT_TRUE(read(folder.write(name, bytes)).empty());
    EXPECT_EQ(faults.files, 1);
    EXPECT_THAT(warnings, AllOf(HasSubstr(name), HasSubstr(cause)));
  }
  const auto huge = folder.write("huge.txt", std::string(600, 'a'));
  std::filesystem::resize_file(huge, 300'000'000);
  read(huge);
  EXPECT_THAT(warnings, HasSubstr("limit of 256 MB"));
}

TEST_F(Reading, AFolderGivesEachFileOnceAndNamesTheRest) {
  const std::vector<std::string> paths = {folder.path(), folder.write("b.MD", "B")};
  const std::vector<std::string> left_out = {folder.write("answer.md", "itself")};
  for (const char* name : {"a/deep.txt", ".git/notes.txt", "~$lock.docx", "photo.png",
                           "beir/corpus.jsonl", "beir/queries.jsonl", "beir/qrels/dev.tsv",
                           "index/assay-index.json", "wiki/AA/wiki_00.bz2"}) {
    folder.write(name, "A");
  }
  std::filesystem::create_directory_symlink(folder.path(), folder.path() / "a/loop");
  testing::internal::CaptureStderr();
  std::vector<std::string> files = list_files(paths, left_out).files;
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              AllOf(HasSubstr("photo.png"), HasSubstr("answer.md"), HasSubstr("queries")));
  for (std::string& file : files) file.erase(0, folder.path().string().size() + 1);
  EXPECT_THAT(files, ElementsAre("a/deep.txt", "b.MD", "beir/corpus.jsonl", "wiki/AA/wiki_00.bz2"));
}

TEST_F(Reading, APathWithoutTextIsAnError) {
  const auto error_for = [](const std::string& path) {
    return error_of([&] { read_documents({&path, 1}, list_files({&path, 1})); });
  };
  EXPECT_THAT(error_for(folder.path()), HasSubstr("holds no evidence"));
  EXPECT_THAT(error_for(folder.path() / "gone.md"), HasSubstr("gone.md"));
}

}  // namespace
}  // namespace assay::test
