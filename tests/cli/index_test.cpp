// `assay index` and `assay text`, and `assay check` with several sources.
#include <gmock/gmock.h>

#include "support/loopback_server.h"
#include "support/program.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

class IndexProgram : public Program {
 protected:
  void SetUp() override {
    folder.write("old.md", "Tea is hot.");
    std::string corpus;
    for (int i = 0; i < 20'000; ++i)
      corpus += json{{"id", i}, {"text", "Tea number " + std::to_string(i * 7919)}}.dump() + "\n";
    folder.write("big.jsonl", corpus);
    ASSERT_EQ(shell(R"("$A" index add i old.md)").status, 0);
  }
  json documents() const {
    return shell(R"("$A" index info i --format jsonl)").lines().at(0)["documents"];
  }
};

// The corpus is larger than a pipe holds, so the writer is at work when `cat` ends.
TEST_F(IndexProgram, SurvivesAKillAndServesMeanwhile) {
  const Outcome outcome = shell(R"(mkfifo pipe.jsonl; "$A" index add i pipe.jsonl & writer=$!
    exec 3>pipe.jsonl; cat big.jsonl >&3
    "$A" index search i tea --format jsonl; "$A" index add i old.md; second=$?
    kill -9 $writer; wait $writer; exit $second)");
  EXPECT_EQ(outcome.lines().at(0)["hits"].size(), 1);
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("another process is writing"));
  EXPECT_EQ(documents(), 1);
  EXPECT_EQ(shell(R"(cat big.jsonl >pipe.jsonl & "$A" index add i pipe.jsonl)").status, 0);
  EXPECT_EQ(documents(), 20'001);
}

TEST_F(IndexProgram, SurvivesAFullDisk) {
  const Outcome outcome = shell(R"(ulimit -f 64; "$A" index add i big.jsonl)");
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("free space"));
  EXPECT_EQ(documents(), 1);
  EXPECT_EQ(shell(R"("$A" index add i big.jsonl)").status, 0);
  EXPECT_EQ(documents(), 20'001);
}

TEST_F(IndexProgram, AnswersEachQueryAndCountsTitlesThatMiss) {
  folder.write("q.jsonl", "{\"id\": 1, \"prompt\": \"hot\", \"title\": \"Gone\"}\n{\"id\": 2}\n");
  const Outcome outcome = shell(R"("$A" index search i --queries q.jsonl)");
  EXPECT_EQ(outcome.status, 3);
  const json hit = outcome.lines().at(0)["hits"].at(0);
  EXPECT_EQ(json({hit["source"], hit["span"], hit["text"]}),
            json::parse(R"(["old.md", [0, 11], "Tea is hot."])"));
  EXPECT_EQ(outcome.lines()[0]["title_fallback"], true);
  EXPECT_TRUE(outcome.lines().at(1).contains("error"));
  EXPECT_THAT(outcome.err, HasSubstr("1 record had a title"));
}

TEST_F(Program, QuotesThePageOfAPdfAndCountsThoseItCannotRead) {
  std::filesystem::create_directory(folder.path() / "docs");
  for (const char* name : {"a.pdf", "b.pdf", "scanned.pdf", "encrypted.pdf"})
    std::filesystem::copy(sample_document(name), folder.path() / "docs");
  folder.write("in.csv", "claim\nOrla Works had revenue of $512 million in 2021.\n");
  const Outcome added = shell(R"("$A" index add i docs)");
  EXPECT_EQ(added.status, 3);
  EXPECT_THAT(added.out + added.err, AllOf(HasSubstr("scanned.pdf"), HasSubstr("encrypted.pdf"),
                                           HasSubstr("2 files could not")));
  const std::string text = shell(R"("$A" text docs/b.pdf)").out;
  for (const std::string source : {"--index i", "--against docs"}) {
    const json claim = check("in.csv --format jsonl " + source).lines().at(0)["claims"][0];
    const json& quote = claim["evidence"][0];
    EXPECT_EQ(json({claim["verdict"], quote["source"], quote["page"]}),
              json({"contradicted", "docs/b.pdf", 2}));
    const std::size_t begin = quote["span"][0];
    EXPECT_EQ(text.substr(begin, quote["span"][1].get<std::size_t>() - begin),
              "Revenue for the year was $637 million.");
  }
}

TEST_F(IndexProgram, CombinesContextIndexAndWeb) {
  std::atomic<int> requests = 0;
  const LoopbackServer server([&](const httplib::Request&, httplib::Response& response) {
    ++requests;
    response.set_content(R"({"results": [{"url": "page", "content": "Snow is white."}]})",
                         "application/json");
  });
  const ScopedEnv address("SEARXNG_URL", server.url());
  const ScopedEnv no_proxy("no_proxy", "127.0.0.1");
  const std::string record =
      R"({"response": "Sand is dry [1]. Tea is hot [2]. Snow is white.", "context": ["Sand is dry."]})";
  EXPECT_EQ(lexical(record, "--index i --fail-under citations=0.5").status, 0);
  EXPECT_EQ(lexical(record, "--index i --fail-under citations=0.6").status, 1);
  EXPECT_EQ(lexical(record, "--web searxng --offline").status, 2);
  EXPECT_EQ(requests, 0);

  const json claims = lexical(record, "--index i --web searxng --no-cache").lines().at(0)["claims"];
  json sources;
  for (const json& claim : claims) sources.push_back(claim["evidence"][0]["source"]);
  EXPECT_EQ(sources, json({"context[0]", "old.md", "page"}));
  EXPECT_EQ(claims[1]["citations"][0]["status"], "dangling");
}

}  // namespace
}  // namespace assay::test
