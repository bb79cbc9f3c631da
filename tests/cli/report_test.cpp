// Formats, baselines and languages of `assay check`; `assay report` and `assay models`.
#include <gmock/gmock.h>

#include "support/program.h"

namespace assay::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class Reports : public Program {
 protected:
  Reports() {
    folder.write("in.jsonl", R"x(
        {"id": 1, "response": "Tea is hot [1]. Mars has rings.", "context": ["Snow fell. Tea is hot. Ice melts."]}
        {"id": "=HYPERLINK(\"x\")", "claim": " @SUM(A1) <b>]]> \u0001 & more", "evidence": "-2+3 more"}
        {"id": "shy", "response": "I don't know.", "context": []}
        {"id": "broken"})x");
  }
  Outcome report(const std::string& arguments) const { return shell("\"$A\" report " + arguments); }
};

TEST_F(Reports, StoredResultsGiveWhatTheRunGave) {
  check("in.jsonl --verifier lexical -o results.jsonl");
  for (const std::string format : {"text", "jsonl", "csv"}) {
    const Outcome stored = report("results.jsonl --format " + format);
    EXPECT_EQ(stored.out, check("in.jsonl --verifier lexical --format " + format).out);
    EXPECT_EQ(stored.status, 3);
  }
  const json quote =
      report("results.jsonl --format jsonl").lines().at(0)["claims"][0]["evidence"][0];
  EXPECT_EQ(quote["before"], "Snow fell. ");
  EXPECT_EQ(quote["after"], " Ice melts.");
  EXPECT_EQ(report("in.jsonl").status, 2);
  shell(R"(echo '{"id": 5, "status": "checked", "claims": [{}]}' >> results.jsonl)");
  EXPECT_THAT(report("results.jsonl").out,
              AllOf(HasSubstr("results.jsonl:5: this result is damaged"), HasSubstr("Mars")));
}

TEST_F(Reports, ACellStaysText) {
  check("in.jsonl --verifier lexical -o out.csv");
  EXPECT_THAT(read_file(folder.path() / "out.csv"),
              AllOf(testing::StartsWith("\xEF\xBB\xBFid,status,claim"),
                    HasSubstr("\r\n1,checked,Tea is hot.,supported,"),
                    HasSubstr(R"x("'=HYPERLINK(""x"")",checked,'@SUM)x"), HasSubstr(",'-2+3"),
                    HasSubstr("shy,abstained,,")));
}

TEST_F(Reports, JunitIsXmlWithACaseForEachRecord) {
  check("in.jsonl --verifier lexical -o out.xml");
  const Outcome parsed = shell((source_folder / ".deps/test/bin/python").string() + R"py( -c "
import xml.etree.ElementTree as tree
suite = tree.parse('out.xml').find('testsuite')
print(*[suite.get(key) for key in ('tests', 'failures', 'errors', 'skipped')], *[case[0].tag for case in suite])
print(suite[1][0].text)")py");
  EXPECT_THAT(parsed.out,
              AllOf(HasSubstr("4 2 1 1 failure failure skipped error"), HasSubstr("<b>]]>")))
      << parsed.err;
}

TEST_F(Reports, ABaselineShowsWhatNewlyFails) {
  const auto records = [](const std::vector<std::pair<const char*, const char*>>& answers) {
    std::string lines;
    for (const auto& [prompt, response] : answers)
      lines +=
          json({{"prompt", prompt}, {"response", response}, {"context", "Tea is hot."}}).dump() +
          "\n";
    return lines;
  };
  lexical(records({{"a", "Tea is hot."},
                   {"b", "Mars has rings."},
                   {"c", "Ice burns."},
                   {"gone", "Tea is hot."}}),
          "-o old.jsonl");
  const Outcome outcome = lexical(records({{"added", "Tea is hot."},
                                           {"c", "Tea is hot."},
                                           {"b", "Mars has some rings."},
                                           {"a", "Snow glows."}}),
                                  "--baseline old.jsonl");
  std::vector<std::string> changes;
  for (const json& line : outcome.lines()) changes.push_back(line["change"]);
  EXPECT_THAT(changes, testing::ElementsAre("passes", "fixed", "still_fails", "newly_fails"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("lacks 1 record of the baseline"));
  const Outcome gated = check("in.jsonl --verifier lexical --baseline old.jsonl --fail-on-new");
  EXPECT_EQ(gated.status, 1);
  EXPECT_THAT(gated.out, AllOf(HasSubstr("Snow glows."), Not(HasSubstr("Mars")),
                               HasSubstr("1 newly failing, 1 still failing, 1 fixed")));
  EXPECT_THAT(check("in.jsonl --baseline old.jsonl -o old.jsonl").err,
              HasSubstr("would overwrite"));
}

TEST_F(Reports, AnAnswerThatIsGoneNewlyFails) {
  const auto records = [](const std::vector<const char*>& responses) {
    std::string lines;
    for (const char* response : responses) {
      const std::string prompt = "Topic " + std::string(std::ranges::count(lines, '\n') + 1, 'x');
      lines +=
          json({{"prompt", prompt}, {"response", response}, {"context", "Tea is hot."}}).dump();
      lines += "\n";
    }
    return lines;
  };
  lexical(records({"Tea is hot.", "Tea is hot.", "Ice burns.", "Ice burns.", "", "Tea is hot."}),
          "-o old.jsonl");
  const Outcome outcome =
      lexical(records({"", "I don't know.", "", "I don't know.", "", "Tea is hot."}),
              "--baseline old.jsonl --fail-under 0.9");
  std::vector<std::string> changes;
  for (const json& line : outcome.lines()) changes.push_back(line["change"]);
  EXPECT_THAT(changes, testing::ElementsAre("newly_fails", "newly_fails", "still_fails", "fixed",
                                            "passes", "passes"));
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("5 of 6 records state no claim"),
                                 HasSubstr("--fail-under answered="), Not(HasSubstr("lacks"))));
  const Outcome gated = check(
      "in.jsonl --verifier lexical --baseline old.jsonl --fail-on-new --format junit "
      "--fail-under answered=0.1");
  EXPECT_EQ(gated.status, 1);
  EXPECT_THAT(gated.out, HasSubstr(R"(failures="2" errors="0" skipped="3")"));
  EXPECT_THAT(gated.err, Not(HasSubstr("state no claim")));
}

TEST_F(Reports, AQuestionThatIsNotReadIsPointedOut) {
  folder.write("in.csv",
               "question_id,Customer Question,answer,context\n1,How much?,$5.,It is $5.\n");
  EXPECT_THAT(check("in.csv --verifier lexical").err,
              HasSubstr(R"(give --field "prompt=Customer Question")"));
  EXPECT_EQ(check("in.csv --verifier lexical --field 'prompt=Customer Question'").err, "");
}

TEST_F(Reports, AnotherLanguageFailsOrGoesToItsVerifier) {
  folder.write("in.jsonl", R"(
      {"response": "Marie Curie wurde in Warschau geboren.", "context": "Marie Curie wurde 1867 in Warschau geboren."}
      {"claim": "Marie Curie was born in Paris.", "evidence": "Marie Curie wurde 1867 in Warschau geboren."}
      {"claim": "居里夫人出生在华沙。", "evidence": "居里夫人于1867年出生在华沙。"}
      {"claim": "Tea is hot.", "evidence": "Tea is hot."})");
  const Outcome alone = check("in.jsonl --format jsonl");
  EXPECT_EQ(alone.status, 3);
  EXPECT_THAT(alone.lines().at(0)["error"],
              AllOf(HasSubstr("the text is in German"), HasSubstr("--verifier-for de=MODEL")));
  EXPECT_THAT(alone.lines().at(1)["error"], HasSubstr("the evidence is in German"));
  const auto routed =
      check(
          "in.jsonl --format jsonl --verifier-for zh=lexical "
          "--verifier-for other=MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7")
          .lines();
  std::vector<std::string> verdicts;
  verdicts.reserve(routed.size());
  for (const json& line : routed) verdicts.push_back(line["claims"].at(0)["verdict"]);
  EXPECT_THAT(verdicts,
              testing::ElementsAre("supported", "contradicted", "supported", "supported"));
  EXPECT_EQ(routed.at(3), alone.lines().at(3));
  EXPECT_TRUE(routed.at(3)["claims"][0].contains("raw_support"));
  EXPECT_THAT(check("in.jsonl --verifier-for klingon=m").err, HasSubstr("is no language"));
}

TEST_F(Reports, ModelsSaysWhatIsCached) {
  folder.write("mine.json", R"({"version": 1, "checkers": {"own": {"languages": ["fi"]}}})");
  folder.write("own/model.safetensors", "12345");
  const auto lines =
      shell("HF_HUB_CACHE=empty \"$A\" models --checkers mine.json --format jsonl").lines();
  EXPECT_EQ(lines.at(0)["licence"], "Apache-2.0");
  EXPECT_EQ(lines.at(0)["cached"], false);
  EXPECT_EQ(lines.back()["cached_bytes"], 5);
}

}  // namespace
}  // namespace assay::test
