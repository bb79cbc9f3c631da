#include "assay/check/checker.h"

#include <gmock/gmock.h>

#include <limits>

#include "assay/base/error.h"
#include "assay/check/claims/rules.h"
#include "assay/check/gate.h"
#include "assay/check/lexical_verifier.h"
#include "assay/check/nli_labels.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::HasSubstr;

Record record_of(std::string text, std::string evidence) {
  return {
      .place = "in:1", .text = std::move(text), .context = {{{"doc", "", std::move(evidence)}}}};
}

Checker checker_with(std::unique_ptr<Verifier> verifier) {
  return {std::make_unique<RulesExtractor>(), {{std::move(verifier)}}};
}

CheckedClaim only_claim(const Checker& checker, const Record& record) {
  const Result result = wait_for(checker.check(record));
  EXPECT_EQ(result.claims.size(), 1) << result.error;
  return result.claims.at(0);
}

std::string repeated(std::string_view text, int times) {
  std::string result;
  for (int i = 0; i < times; ++i) result += text;
  return result;
}

class RealChecker : public testing::Test {
 protected:
  Verdict verdict(std::string text, std::string evidence, std::string prompt = "") const {
    Record record = record_of(std::move(text), std::move(evidence));
    record.prompt = std::move(prompt);
    return only_claim(checker, record).verdict;
  }

  Checker checker = checker_with(load_verifier());
};

TEST_F(RealChecker, GivesAllThreeVerdicts) {
  const std::string evidence = "Marie Curie was born in Warsaw. She died in 1934.";
  EXPECT_EQ(verdict("Marie Curie passed away in 1934.", evidence), Verdict::supported);
  EXPECT_EQ(verdict("Marie Curie died in 1944.", evidence), Verdict::contradicted);
  EXPECT_EQ(verdict("Marie Curie played the violin.", evidence), Verdict::unverifiable);
  EXPECT_EQ(verdict("Mars has two moons.", evidence), Verdict::unverifiable);
  EXPECT_EQ(verdict("Mars has two moons.", ""), Verdict::unverifiable);
}

// It finds a contradiction in the first evidence, and nothing in the wider one.
class ObjectsOnce : public BatchVerifier {
 public:
  std::vector<Judgement> judge(std::span<const TextPair> pairs) const override {
    return {pairs.size(), readings_++ == 0 ? Judgement{0.01, 0.9, "Why."} : Judgement{0.01}};
  }
  int readings() const { return readings_; }

 private:
  mutable int readings_ = 0;
};

TEST(Checker, AContradictionKeepsItsReasonAfterASecondReading) {
  auto verifier = std::make_unique<ObjectsOnce>();
  const ObjectsOnce& seen = *verifier;
  const Checker checker = checker_with(std::move(verifier));
  std::string evidence = "The mill is new.";
  for (int day = 0; day < 30; ++day) evidence += " Day " + std::to_string(day) + " was dry.";
  const CheckedClaim claim = only_claim(checker, record_of("The mill is old.", evidence));
  EXPECT_EQ(seen.readings(), 2);
  EXPECT_EQ(claim.verdict, Verdict::contradicted);
  EXPECT_EQ(claim.reasoning, "Why.");
}

TEST_F(RealChecker, WhatTheModelKnowsItselfIsNoEvidence) {
  const std::string evidence =
      "Marie Curie was a physicist and chemist, born in Warsaw on 7 November 1867. She moved to "
      "Paris in 1891 to study at the Sorbonne.";
  for (const char* truism : {"Water is wet.", "Dogs bark.", "The Earth is round.", "Tea is hot."})
    EXPECT_EQ(verdict(truism, evidence), Verdict::unverifiable) << truism;
  EXPECT_EQ(verdict("She was a scientist.", evidence), Verdict::supported);
  EXPECT_EQ(verdict("The physician passed away.", "The doctor died."), Verdict::supported);
}

TEST_F(RealChecker, JudgesABareAnswerByItsQuestion) {
  const std::string evidence = "India gained independence in 1947. It became a republic in 1950.";
  EXPECT_EQ(verdict("1947.", evidence, "When did India gain independence?"), Verdict::supported);
  EXPECT_NE(verdict("1950.", evidence, "When did India gain independence?"), Verdict::supported);
  EXPECT_EQ(verdict("Yes.", evidence, "Is India a republic?"), Verdict::supported);
  EXPECT_NE(verdict("No.", evidence, "Is India a republic?"), Verdict::supported);
  EXPECT_EQ(verdict("No.", evidence, "Did India gain independence in 1930?"), Verdict::supported);
  EXPECT_NE(verdict("Yes.", evidence, "Did India gain independence in 1930?"), Verdict::supported);
}

TEST_F(RealChecker, JoinsEvidenceFromBothEndsOfALongText) {
  const CheckedClaim claim =
      only_claim(checker, record_of("The Orla mill opened in 1902 and closed in 1961.",
                                    "The Orla mill opened in 1902. " +
                                        repeated("Rain fell on the hills. ", 4000) +
                                        "The Orla mill closed in 1961."));
  EXPECT_EQ(claim.verdict, Verdict::supported);
  EXPECT_EQ(claim.evidence.size(), 2);
}

TEST_F(RealChecker, ReadsALongClaimToItsEnd) {
  const std::string evidence = "The mill is old. The river is cold. The bridge is red.";
  Record record = record_of(repeated("The mill is old. ", 200), evidence);
  record.whole_claim = true;
  EXPECT_EQ(only_claim(checker, record).verdict, Verdict::supported);
  record.text += "The river is boiling hot.";
  EXPECT_NE(only_claim(checker, record).verdict, Verdict::supported);
}

TEST_F(RealChecker, TextOfManyTokensFitsTheWindow) {
  const std::string dense = repeated("7%~", 2000);
  EXPECT_LE(only_claim(checker, record_of(dense, dense)).support, 1);
}

TEST(LexicalChecker, SeesWordsNumbersAndNegation) {
  const Checker checker = checker_with(std::make_unique<LexicalVerifier>());
  const auto verdict = [&](const char* text) {
    return only_claim(checker, record_of(text, "The mill opened in 1902.")).verdict;
  };
  EXPECT_EQ(verdict("The mill opened in 1902."), Verdict::supported);
  EXPECT_EQ(verdict("The mill opened in 1920."), Verdict::contradicted);
  EXPECT_EQ(verdict("The mill never opened in 1902."), Verdict::contradicted);
  EXPECT_EQ(verdict("The mill makes fine paper."), Verdict::unverifiable);
}

TEST(Checker, ReadsMoreOnlyFromTheSupportThatItsEntryNames) {
  struct Doubtful : BatchVerifier {
    std::vector<Judgement> judge(std::span<const TextPair> pairs) const override {
      const bool has_all = !pairs.empty() && pairs[0].first.find("owls") != std::string::npos;
      return {pairs.size(), {.support = has_all ? 0.9 : 0.2}};
    }
  };
  const Record record =
      record_of("The kiln is hot.",
                "The kiln glows. " + repeated("Rain falls on the owls and on the barn that stands "
                                              "beside it all night long, and on the road. ",
                                              4));
  for (const auto& [least, support] : {std::pair{0.2, 0.9}, {0.3, 0.2}}) {
    auto verifier = std::make_unique<Doubtful>();
    verifier->entry.rereads_from = least;
    EXPECT_EQ(only_claim(checker_with(std::move(verifier)), record).support, support);
  }
}

TEST(Checker, AFaultFailsOnlyItsRecord) {
  struct Faulty : LexicalVerifier {
    std::vector<Judgement> judge(std::span<const TextPair> pairs) const override {
      if (std::ranges::count(pairs, "Bad is here.", &TextPair::second) > 0) throw Error("broke");
      return LexicalVerifier::judge(pairs);
    }
  };
  const std::vector<Record> records = {record_of("Tea is hot.", "Tea is hot."),
                                       record_of("Bad is here.", "x")};
  const Checker checker = checker_with(std::make_unique<Faulty>());
  std::vector<Task<Result>> checks;
  checks.push_back(checker.check(records[0]));
  checks.push_back(checker.check(records[1]));
  const auto results = wait_for(all_of(std::move(checks)));
  EXPECT_EQ(results.at(0).status, Status::checked);
  EXPECT_EQ(results.at(1).status, Status::failed);
  EXPECT_EQ(results.at(1).error, "in:1: broke");
  EXPECT_EQ(results.at(1).support(), std::nullopt);
}

TEST(NliLabels, ComeFromTheConfig) {
  const ScratchFolder folder;
  const auto labels = [&](const std::string& names) {
    return NliLabels(Config(folder.write("config.json", "{\"id2label\": " + names + "}")));
  };
  const std::vector<float> logits = {9, 0, 0};
  EXPECT_GT(labels(R"({"0": "ENTAILMENT", "1": "neutral", "2": "contradiction"})")
                .judgement(logits)
                .support,
            0.99);
  EXPECT_GT(labels(R"({"0": "contradiction", "1": "entailment", "2": "neutral"})")
                .judgement(logits)
                .contradiction,
            0.99);
  const NliLabels binary = labels(R"({"0": "not_entailment", "1": "entailment"})");
  EXPECT_EQ(binary.judgement(std::span(logits).first(2)).contradiction, 0);
  const std::vector<float> broken = {std::numeric_limits<float>::quiet_NaN(), 0};
  EXPECT_THAT(error_of([&] { binary.judgement(broken); }), HasSubstr("not a number"));
  EXPECT_THAT(error_of([&] { labels(R"({"0": "sad", "1": "glad"})"); }), HasSubstr("--checkers"));
}

TEST(Gate, HoldsEachMetricToItsFloor) {
  Summary summary;
  summary.add({.status = Status::abstained});
  EXPECT_THAT(Gate("0").failure(summary).value_or(""), HasSubstr("undefined"));
  const CheckedClaim good{.verdict = Verdict::supported};
  summary.add({.status = Status::checked, .claims = {good}});
  summary.add({.status = Status::checked, .claims = {good, {}}});
  summary.add({.status = Status::failed});
  for (const char* rule : {"0.5", "precision=0.75", "answered=0.66"})
    EXPECT_FALSE(Gate(rule).failure(summary)) << rule;
  for (const char* rule : {"0.51", "precision=0.76", "answered=0.67", "citations=0"})
    EXPECT_TRUE(Gate(rule).failure(summary)) << rule;
  for (const char* rule : {"", "90", "nan", "0.5x", "recall=0.5"})
    EXPECT_THROW(Gate{rule}, Error) << rule;
}

}  // namespace
}  // namespace assay::test
