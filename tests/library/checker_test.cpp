#include <gmock/gmock.h>

#include <future>
#include <nlohmann/json.hpp>

#include "assay/assay.h"

namespace assay::api {
namespace {

using nlohmann::json;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<std::string> lexical = {"--verifier", "lexical"};
const std::string source = "Zoë Curie was born in Warsaw.";

TEST(Library, GivesEachRecordItsClaimsAndEvidence) {
  const std::vector<Result> results = Checker(lexical).check(
      {{source + " Penguins eat granite daily.", {source}}, {"", {source}}, {source}});
  ASSERT_EQ(results.size(), 3);
  ASSERT_EQ(results[0].claims.size(), 2);
  const Claim& first = results[0].claims[0];
  EXPECT_EQ(first.verdict, "supported");
  EXPECT_EQ(first.end - first.begin, source.size() - 1);
  EXPECT_EQ(first.evidence.at(0).quote, source);
  EXPECT_EQ(results[0].support, results[0].claims[1].support);
  EXPECT_EQ(json::parse(results[0].json)["scores"]["precision"], 0.5);
  EXPECT_EQ(results[1].status, "no_claims");
  EXPECT_FALSE(results[1].support);
  EXPECT_EQ(results[2].status, "failed");
  EXPECT_THAT(results[2].error, HasSubstr("no evidence"));
}

TEST(Library, TakesTheBodiesOfTheRoutes) {
  const Checker checker(lexical);
  const json body = {{"records", {{{"id", "a"}, {"response", source}, {"context", {source}}}}},
                     {"preset", "factalign"}};
  EXPECT_EQ(json::parse(checker.check_json(body.dump()))["results"][0]["id"], "a");
  EXPECT_GT(json::parse(checker.reward_json(body.dump()))["results"][0]["reward"], 0);
  EXPECT_THAT([&] { checker.check_json("["); },
              ThrowsMessage<std::runtime_error>(HasSubstr("the body")));
}

TEST(Library, ServesSeveralThreadsWithOneModel) {
  const Checker checker({"--verifier", ASSAY_SOURCE_DIR "/tests/fixtures/models/deberta-v3"});
  const auto line = [&] { return checker.check({{"Curie was born in Paris.", {source}}})[0].json; };
  std::vector<std::future<std::string>> lines(8);
  for (auto& each : lines) each = std::async(std::launch::async, line);
  for (auto& each : lines) EXPECT_EQ(each.get(), line());
  EXPECT_THAT(line(), HasSubstr("\"checked\""));
}

TEST(Library, ThrowsForABadFlagOrModel) {
  EXPECT_THAT([] { Checker({"--verifer", "lexical", "--offline"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("--verifer")));
  EXPECT_THAT([] { Checker({"--verifier", "/no/such/folder", "--offline"}); },
              ThrowsMessage<std::runtime_error>(HasSubstr("/no/such/folder")));
}

}  // namespace
}  // namespace assay::api
