#include "assay/io/input/record_reader.h"

#include <gmock/gmock.h>

#include "support/scratch.h"

namespace assay::test {
namespace {

using namespace std::string_literals;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

std::vector<Record> read_all(std::string_view bytes, const char* name = "in.jsonl") {
  const ScratchFolder folder;
  RecordReader reader(folder.write(name, bytes));
  std::vector<Record> records;
  while (auto record = reader.next()) records.push_back(*record);
  return records;
}

// Each record's text, or "!" and the line of one that failed.
std::vector<std::string> texts(std::string_view bytes, const char* name = "in.jsonl") {
  std::vector<std::string> found;
  for (const Record& record : read_all(bytes, name)) {
    found.push_back(record.error ? "!" + record.place.substr(record.place.rfind(':') + 1)
                                 : record.text);
  }
  return found;
}

std::string error_in(std::string_view line) { return read_all(line).at(0).error.value_or(""); }

TEST(RecordReader, RecordsOnOneLineHaveIdsOfTheirOwn) {
  const std::vector<Record> records = read_all(R"([{"response": "a"}, {"response": "b"}])");
  EXPECT_THAT(records.at(0).id, testing::EndsWith("in.jsonl:1"));
  EXPECT_THAT(records.at(1).id, testing::EndsWith("in.jsonl:1#2"));
}

TEST(RecordReader, ReadsRecordsHoweverTheyAreLaidOut) {
  for (const char* bytes : {
           "{\"response\": \"a\"}\n{\"response\": \"b\"}\n",
           "\xEF\xBB\xBF{\"response\": \"a\"}\r\n\r\n\xEF\xBB\xBF{\"response\": \"b\"}",
           R"({"response": "a"}{"response": "b"})",
           "{\"response\": \"a\"},\n{\" Response\": \"b\"},\n",
           R"([{"response": "a"}, {"response": "b"}])",
           "[\n  {\n    \"response\": \"a\"\n  },\n  {\n    \"response\": \"b\"\n  }\n]\n",
           "{\n  \"response\": \"a\",\n  \"x\": [\n    {}\n  ]\n}\n{\n\"response\": \"b\"\n}\n",
       }) {
    EXPECT_THAT(texts(bytes), ElementsAre("a", "b")) << bytes;
    EXPECT_THAT(texts(bytes, "no-extension"), ElementsAre("a", "b")) << bytes;
  }
}

TEST(RecordReader, ABrokenLineCostsNoOther) {
  for (const std::string broken :
       {R"({"response": "cut)", R"({"response": "x",)", "plain words", "[1, 2]", "7",
        R"({"response": "a "b} c"})", R"({"response": "x"} junk)", "{'response': 'x'}",
        R"({"response": null})", R"({"response": {"a": 1}})", "}", "[]x"}) {
    const std::string good = "{\"response\": \"ok\"}\n";
    const std::string bad = broken + "\n";
    EXPECT_THAT(texts((good + bad).append(good)), ElementsAre("ok", "!2", "ok")) << broken;
    EXPECT_THAT(texts((bad + good).append(good), "no-extension"), ElementsAre("!1", "ok", "ok"))
        << broken;
  }
}

TEST(RecordReader, TellsAChatFromRecordsWhoseKeysAreSorted) {
  EXPECT_THAT(texts(R"([{"content": {"role": 1}, "kind": "role", "response": "a", "type": "faq"},
                        {"content": "", "response": "b"}])"),
              ElementsAre("a", "b"));
  EXPECT_THAT(texts(R"([{"content": "q", "role": "user"}, {"content": "a", "role": "assistant"}])"),
              ElementsAre("a"));
  EXPECT_THAT(texts(R"([{"content": "q", "type" : "human"}, {"content": "a", "type": "ai"}])"),
              ElementsAre("a"));
}

TEST(RecordReader, ReportsFaultsInAnArray) {
  EXPECT_THAT(texts("[{\"response\": \"a\"}, null,\n {\"response\": \"b\"}"),
              ElementsAre("a", "!1#2", "b", "!2"));
}

TEST(RecordReader, AnErrorNamesPlaceCauseAndRemedy) {
  EXPECT_THAT(error_in("\n{\"response\" \"x\"}"),
              AllOf(HasSubstr("in.jsonl:2"), HasSubstr("column 15"), HasSubstr("mend it")));
  EXPECT_THAT(error_in(R"({"reply": "x"})"), AllOf(HasSubstr("reply"), HasSubstr("\"response\"")));
  EXPECT_THAT(error_in(R"({"response": "x", "claim": "y"})"), HasSubstr("both"));
  EXPECT_THAT(error_in("{\"response\": " + std::string(100'000, '[')), HasSubstr("levels deep"));
  EXPECT_EQ(read_all(R"({"id": "kept"})").at(0).id, "kept");
}

TEST(RecordReader, ReadsWhatPythonWrites) {
  const Record record =
      read_all(
          R"({"id": 123456789012345678901234, "x": NaN, "response": "\ud83d\ude42 \ud83d NaN"})")
          .at(0);
  EXPECT_EQ(record.id, "123456789012345678901234");
  EXPECT_EQ(record.text, "🙂 \uFFFD NaN");
}

TEST(RecordReader, ReadsOtherEncodings) {
  EXPECT_THAT(texts("{\"response\": \"caf\xE9 \x93é\x94\"}"), ElementsAre("café “é”"));
  EXPECT_THAT(texts("\xFF\xFEh\0\xE9\0"s, "a.txt"), ElementsAre("hé"));
  EXPECT_THAT(texts("\0h\0i"s, "a.txt"), ElementsAre("hi"));
}

TEST(RecordReader, ADocumentIsOneResponse) {
  const std::string text = "[1] says so.\r\n\r\n```\n{\"response\": \"a\"}\n```\n";
  EXPECT_THAT(texts(text, "answer.md"), ElementsAre(text));
  EXPECT_THAT(texts("", "answer.md"), ElementsAre(""));
  EXPECT_THAT(error_of([] { texts("{\\rtf1 Tea}", "a.rtf"); }),
              AllOf(HasSubstr("a.rtf"), HasSubstr("save it as")));
  EXPECT_THAT(texts("<nav>Home</nav><p>Tea.", "a.html"), ElementsAre("Tea.\n"));
}

TEST(RecordReader, OneNulDoesNotMakeAFileBinary) {
  EXPECT_THAT(texts("Tea is hot.\0"s, "a.txt"), ElementsAre("Tea is hot.\0"s));
  EXPECT_THAT(error_of([] { texts("\x89PNG\r\n\0\0\0\rIHDR"s, "a.txt"); }), HasSubstr("binary"));
}

TEST(RecordReader, ContextIsTextObjectsOrAnyJson) {
  const auto context =
      read_all(
          R"({"claim": "c", "evidence": ["plain", {"id": 7, "title": "T", "text": "body"}, {"b": 1, "a": [true]}]})")
          .at(0)
          .context.value();
  ASSERT_EQ(context.size(), 3);
  EXPECT_EQ(context[0].source, "context[0]");
  EXPECT_EQ(context[1].source + context[1].title + context[1].text, "7Tbody");
  EXPECT_EQ(context[2].text, R"({"b":1,"a":[true]})");
  EXPECT_EQ(read_all(R"({"response": "r", "context": "one"})").at(0).context.value().at(0).text,
            "one");
  EXPECT_TRUE(read_all(R"({"response": "r", "context": []})").at(0).context.has_value());
  EXPECT_FALSE(read_all(R"({"response": "r"})").at(0).context.has_value());
}

TEST(RecordReader, EarlierAssistantTurnsAreNotEvidence) {
  const Record record =
      read_all(
          R"({"messages": [{"role": "system", "content": "S"}, {"role": "user", "content": "U"}, )"
          R"({"role": "assistant", "content": "early"}, {"role": "tool", "content": [{"type": "text", "text": "T"}]}, )"
          R"({"role": "assistant", "content": "last"}]})")
          .at(0);
  EXPECT_EQ(record.text, "last");
  EXPECT_EQ(record.prompt, "U");
  EXPECT_THAT(record.history, HasSubstr("early"));
  std::string evidence;
  for (const Document& document : record.context.value()) evidence += document.text;
  EXPECT_EQ(evidence, "SUT");
  EXPECT_THAT(error_in(R"([{"role": "user", "content": "U"}])"), HasSubstr("no assistant turn"));
}

}  // namespace
}  // namespace assay::test
