// What holds for any text: of spans, of scores, and of the keys of cached verdicts.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include "assay/check/checker.h"
#include "assay/check/claims/rules.h"
#include "assay/check/lexical_verifier.h"
#include "assay/check/verdict_cache.h"
#include "assay/text/unicode.h"
#include "support/generators.h"

namespace assay::test {
namespace {

rc::Gen<std::string> odd_prose() {
  return text_from({"Zoë Lind opened the mill in 1902. ", "She was born in 東京", " in 1920", ". ",
                    "It is **not** 5 km long", " 😀 ", ", and ", "\n\n", "\r\n", "- ", "# ", "[1]",
                    "| a | 7% |\n", "|---|---|\n", "&amp;", "\"", "; "});
}

std::string code_points_of(std::string_view text, Span span) {
  const CodePointIndex index(text);
  std::string part;
  for (std::size_t byte = 0; byte < text.size(); ++byte) {
    const std::size_t ordinal = index.at(byte + 1) - 1;
    if (ordinal >= span.begin && ordinal < span.end) part += text[byte];
  }
  return part;
}

Result checked(const std::string& text, const std::string& evidence) {
  static const Checker checker{std::make_unique<RulesExtractor>(),
                               {{std::make_unique<LexicalVerifier>()}}};
  const Record record{.place = "in:1", .text = text, .context = {{{"doc", "", evidence}}}};
  return wait_for(checker.check(record));
}

TEST(AnyResult, PointsIntoItsTextAndQuotesExactly) {
  EXPECT_TRUE(rc::check([] {
    const std::string text = "The mill opened in 1902.\n\n" + *odd_prose();
    const std::string evidence = *odd_prose() + "\n\nThe mill opened in 1902.";
    const Result result = checked(text, evidence);
    RC_ASSERT(!result.claims.empty() && !result.claims[0].evidence.empty());
    for (const CheckedClaim& claim : result.claims) {
      RC_ASSERT(claim.span.begin < claim.span.end && claim.span.end <= count_code_points(text));
      RC_ASSERT(claim.sentence < result.sentences.size());
      for (const Quote& quote : claim.evidence)
        RC_ASSERT(quote.text == code_points_of(evidence, quote.span));
    }
  }));
}

TEST(AnyResult, HasScoresThatAgreeWithItsVerdicts) {
  EXPECT_TRUE(rc::check([] {
    const Result result =
        checked("The mill opened in 1902.\n\n" + *odd_prose(), *odd_prose() + "Tea.");
    RC_ASSERT(!result.claims.empty());
    for (const CheckedClaim& claim : result.claims) {
      RC_ASSERT(claim.support >= result.support().value_or(2) && claim.support <= 1);
      RC_ASSERT((claim.support >= 0.5) == (claim.verdict == Verdict::supported));
    }
    RC_ASSERT(result.support() >= 0);
    RC_ASSERT((result.counts().precision() == 1) == (result.support() >= 0.5));
  }));
}

// It gives back what it was asked.
struct Echo : BatchVerifier {
  std::string name;

  std::vector<Judgement> judge(std::span<const TextPair> pairs) const override {
    std::vector<Judgement> echoes;
    for (const auto& [evidence, claim] : pairs)
      echoes.push_back({.reasoning = fmt::format("{}|{}|{}", name, evidence, claim)});
    return echoes;
  }
};

TEST(AnyCachedVerdict, IsThatOfItsOwnModelEvidenceAndClaim) {
  EXPECT_TRUE(rc::check([] {
    std::array<Echo, 2> models;
    models[1].name = "other";
    VerdictCache cache(*rc::gen::element<std::size_t>(0, 4, 1000));
    // Short and alike, so that pairs recur, and differ only in where the evidence ends.
    const auto tiny = rc::gen::resize(2, text_from({"1", " "}));
    for (int i = 0; i < 40; ++i) {
      const Echo& model = models.at(*rc::gen::element<std::size_t>(0, 1));
      const std::vector<TextPair> pairs = {{*tiny, *tiny}};
      RC_ASSERT(wait_for(cache.get(model, pairs[0])).reasoning == model.judge(pairs)[0].reasoning);
    }
  }));
}

}  // namespace
}  // namespace assay::test
