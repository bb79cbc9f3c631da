// Records as other tools and spreadsheets write them.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "assay/io/input/record_reader.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

// "prompt|text|evidence|evidence…", or the error.
std::vector<std::string> records_in(const std::string& path,
                                    const std::vector<std::string>& rules = {},
                                    RecordKind kind = RecordKind::to_check) {
  RecordReader reader(path, kind, FieldMap(rules, record_roles));
  std::vector<std::string> lines;
  while (const auto record = reader.next()) {
    std::string& line =
        lines.emplace_back(record->error.value_or(record->prompt + "|" + record->text));
    for (const Document& item : record->context.value_or(std::vector<Document>()))
      line += "|" + item.text;
  }
  return lines;
}

std::vector<std::string> read(const char* name, std::string_view bytes,
                              const std::vector<std::string>& rules = {},
                              RecordKind kind = RecordKind::to_check) {
  const ScratchFolder folder;
  return records_in(folder.write(name, bytes), rules, kind);
}

TEST(RecordLayouts, TheNamesOfOtherToolsAreKnown) {
  for (
      const char* json : {
          R"({"user_input": "Q", "response": "R", "retrieved_contexts": ["E"], "reference": "gold"})",
          R"({"question": "Q", "answer": "R", "contexts": ["E"], "ground_truth": "gold"})",
          R"({"question": "Q", "answer": "gold", "response": "R", "context": "E"})",
          R"({"input": "Q", "actual_output": "R", "retrieval_context": ["E"], "context": null})",
          R"({"testCases": [{"input": "Q", "actualOutput": "R", "retrievalContext": ["E"]}]})",
          R"({"input": "Q", "output": "R", "topic": "T", "annotations": null, "docs": [{"page_content": "E"}]})",
          R"({"question": "Q", "doc": "E", "claim": "R", "label": 1})",
          R"({"question": ["Q"], "answer": ["R"], "contexts": [["E"]]})",
          R"({"prompt": {"0": "Q"}, "response": {"0": "R"}, "context": {"0": ["E"]}})",
          R"({"columns": ["prompt", "response", "context"], "index": [0], "data": [["Q", "R", "E"]]})",
          R"({"a1": {"prompt": "Q", "response": "R", "context": "E"}})",
      }) {
    EXPECT_THAT(read("a.json", json), ElementsAre("Q|R|E")) << json;
  }
  for (
      const char* json :
      {R"({"user_input": [{"type": "human", "content": "Q"}, {"type": "ai", "content": "R"}]})",
       R"({"conversations": [{"from": "human", "value": "Q"}, {"from": "gpt", "value": "R"}], "answer": "gold"})"}) {
    EXPECT_THAT(read("a.json", json), ElementsAre("Q|R|Q")) << json;
  }
  EXPECT_THAT(
      read("a.json",
           R"({"documents": [{"id": 1, "text": "E"}], "labels": {"x": {"hypothesis": "R"}}})"),
      ElementsAre("|R|E"));
  EXPECT_THAT(records_in(sample_document("records.parquet")), ElementsAre("Q?|Café.|x|y", "|B."));
}

TEST(RecordLayouts, TheRightAnswerNeverStandsInForAMissingResponse) {
  EXPECT_THAT(read("a.jsonl", R"({"response": null, "answer": "gold"})"),
              ElementsAre(HasSubstr("no text to check")));
  EXPECT_THAT(read("a.csv", "response,answer\n,gold\n"), ElementsAre("|"));
}

TEST(RecordLayouts, OtherNamesCanBeGiven) {
  const std::vector<std::string> rules = {"response=out.text", "context=A", "evidence=B"};
  EXPECT_THAT(read("a.jsonl",
                   "{\"out\": {\"text\": \"R\"}, \"response\": \"no\", \"a\": \"x\", \"b\": "
                   "[\"y\"]}\n{\"response\": \"R\"}",
                   rules),
              ElementsAre("|R|x|y", HasSubstr("\"out.text\"")));
  EXPECT_THAT(error_of([] { read("a.csv", "Reply,Docs\nR,E\n"); }),
              AllOf(HasSubstr("Reply"), HasSubstr("--field response=")));
  EXPECT_THAT(read("a.csv", "Reply,Docs\nR,E\n", {"response=reply"}), ElementsAre("|R|E"));
  EXPECT_THAT(error_of([] { read("a.csv", "", {"reply=x"}); }), HasSubstr("ROLE=NAME"));
}

TEST(RecordLayouts, ATableReadsTheSameHoweverItWasSaved) {
  for (const char* bytes : {
           "prompt,response,context\nQ,\"Café, \"\"hot\"\"\",\"[\"\"x\"\", \"\"it's\"\"]\"\n",
           "\xEF\xBB\xBFSummary;;\r\n;;\r\n Prompt ;RESPONSE;Context\r\n\r\nQ;\"Café, "
           "\"\"hot\"\"\";\"['x', \"\"it's\"\"]\"\r\n;;\r\n",
           "sep=\xA7\nprompt\xA7response\xA7"
           "context\nQ\xA7"
           "Caf\xE9, \"hot\"\xA7['x' 'it\\'s']",
           "prompt\tresponse\tcontext\nQ\tCafé, \"hot\"\t[Document(id=None, metadata={'at': (1, "
           "2)}, "
           "page_content='x'), Document(page_content=\"it's\")]",
           "sep=|\nprompt|response|context\nQ|Caf\xE9, \"hot\"|['x' 'it\\'s']",
           "\tprompt\tresponse\tcontext\r0\tQ\tCafé, \"hot\"\t['\\x78', 'it\\u0027s',]\r",
           "prompt, response, context\nQ, \"Café, \\\"hot\\\"\", \"['x'\n "
           "'it\\'s']\"\nprompt,response,context\n",
       }) {
    EXPECT_THAT(read("a.csv", bytes), ElementsAre("Q|Café, \"hot\"|x|it's")) << bytes;
  }
  EXPECT_THAT(read("a.txt", "response\tcontext\n\"Hi\" he said\t[1] says so [2]\n"),
              ElementsAre("|\"Hi\" he said|[1] says so [2]"));
  EXPECT_THAT(read("a.csv", "Output,run 7,,\n,task,response,task\n0,summary,R,x\n"),
              ElementsAre("|R"));
  EXPECT_THAT(read("a.csv", "response,context,,\nA, or B,E,\n"),
              ElementsAre(HasSubstr("put quotes")));
  EXPECT_THAT(read("a.csv", "```csv\nprompt, response\nQ, R\n```\n"), ElementsAre("Q|R"));
  EXPECT_THAT(read("a.csv", "response\nOne, two\n\"Three\"\n"), ElementsAre("|One, two", "|Three"));
  EXPECT_THAT(read("a.txt", "Answer, in short\nYes"), ElementsAre("|Answer, in short\nYes"));
}

TEST(RecordLayouts, ABrokenRowCostsNoOther) {
  EXPECT_THAT(read("a.csv", "response,context\nA, or B,E\n\"open,E\nC,\"E\nF\"\n\"open"),
              ElementsAre(HasSubstr("a.csv:2: the row has 3 cells"), HasSubstr("a.csv:3: a quote"),
                          "|C|E\nF", HasSubstr("a.csv:6")));
}

RC_GTEST_PROP(RecordLayouts, AnyQuotedCellComesBack, ()) {
  const auto cell =
      *rc::gen::container<std::string>(rc::gen::elementOf(std::string("a ,;\t\"\\\r\n'[]")));
  const char delimiter = *rc::gen::elementOf(std::string(",;\t"));
  std::string bytes = std::string("response") + delimiter + "context\n\"";
  for (const char next : cell) bytes.append(next == '"' ? 2 : 1, next);
  RC_ASSERT(read("a.csv", bytes + '"' + delimiter + "E\n") == std::vector{"|" + cell + "|E"});
}

TEST(RecordLayouts, AQueryNeedsOnlyItsPrompt) {
  for (const auto& [name, bytes] :
       {std::pair{"a.jsonl", R"({"_id": "1", "text": "Q"})"},
        {"a.csv", "metadata,problem,answer\nm,Q,A\n"},
        {"a.json", R"({"data": [{"paragraphs": [{"qas": [{"question": "Q"}]}]}]})"},
        {"a.txt", "\nQ\r\n"}}) {
    EXPECT_THAT(read(name, bytes, {}, RecordKind::query), ElementsAre("Q|")) << name;
  }
}

}  // namespace
}  // namespace assay::test
