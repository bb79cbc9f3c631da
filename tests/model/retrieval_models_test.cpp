#include <gmock/gmock.h>

#include <numeric>

#include "assay/model/embedder.h"
#include "assay/model/reranker.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using Role = Embedder::Role;

const nlohmann::json recorded = read_json(source_folder / "tests/fixtures/retrieval_models.json");

float similarity(const std::vector<float>& one, const std::vector<float>& other) {
  return std::inner_product(one.begin(), one.end(), other.begin(), 0.0F);
}

TEST(Embedder, MatchesTransformers) {
  const std::vector<std::string> text = {recorded["passage"]};
  for (const auto& [model, vector] : recorded["vectors"].items()) {
    for (const auto& [precision, least] :
         {std::pair{Precision::f32, 0.99999F}, {Precision::int8, 0.99F}}) {
      const Embedder embedder(ModelSource::open(model, {}, {precision}));
      EXPECT_GT(similarity(embedder.embed(text, Role::passage).at(0), vector), least) << model;
    }
  }
}

TEST(Reranker, MatchesTransformers) {
  const std::vector<TextPair> pair = {{recorded["query"], recorded["passage"]}};
  for (const auto& [precision, tolerance] :
       {std::pair{Precision::f32, 1e-3}, {Precision::int8, 0.3}}) {
    const Reranker reranker(ModelSource::open(default_reranker, {}, {precision}));
    EXPECT_NEAR(reranker.scores(pair).at(0), recorded["score"], tolerance);
  }
  EXPECT_THAT(error_of([] { Reranker(ModelSource::open(tiny_model("bert"), {}, {})); }),
              testing::HasSubstr("3 outputs"));
}

TEST(RetrievalModels, ReadALongTextToItsEnd) {
  std::string filler;
  for (int i = 0; i < 150; ++i) filler += "Rain fell on the hills. ";
  const std::string query = recorded["query"];
  const std::vector<std::string> texts = {filler, filler + recorded["passage"].get<std::string>()};
  const Embedder embedder(ModelSource::open(default_embedder, {}, {}));
  const auto vectors = embedder.embed(texts, Role::passage);
  const auto asked = embedder.embed({&query, 1}, Role::query).at(0);
  EXPECT_GT(similarity(vectors[1], asked), similarity(vectors[0], asked) + 0.01);
  const auto scores = Reranker(ModelSource::open(default_reranker, {}, {}))
                          .scores(std::vector<TextPair>{{query, texts[0]}, {query, texts[1]}});
  EXPECT_GT(scores[1], scores[0] + 3);
}

}  // namespace
}  // namespace assay::test
