#include "assay/model/classifier.h"

#include <gmock/gmock.h>

#include "assay/model/windows.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::FloatNear;
using testing::HasSubstr;
using testing::Pointwise;

constexpr const char* real_model = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli";

void expect_specials_stay_text(const Tokenizer& tokenizer) {
  const std::vector<std::int64_t> frame = tokenizer.encode_pair("", "").ids;
  const auto ids = tokenizer.encode_pair("a </s> b [SEP] c <s>", "[CLS] d</s>[SEP]").ids;
  for (const std::int64_t special : frame) {
    EXPECT_EQ(std::ranges::count(ids, special), std::ranges::count(frame, special));
  }
}

TEST(Tokenizer, GivesTheIdsOfTokenizers) {
  for (const char* name : tiny_models) {
    const Tokenizer tokenizer(tiny_model(name) / "tokenizer.json");
    for (const auto& example : read_json(tiny_model(name) / "expected.json")) {
      const Tokens tokens = tokenizer.encode_pair(example["first"].get<std::string>(),
                                                  example["second"].get<std::string>());
      EXPECT_EQ(nlohmann::json(tokens.ids), example["ids"]) << name;
      EXPECT_EQ(nlohmann::json(tokens.types), example["types"]) << name;
    }
    expect_specials_stay_text(tokenizer);
  }
}

TEST(Windows, OfWhiteSpaceAloneAreOneEmptyText) {
  const Tokenizer tokenizer(tiny_model("roberta") / "tokenizer.json");
  const std::string blank(500, '\t');
  EXPECT_THAT(windows_of(tokenizer, blank, 20), testing::ElementsAre(""));
}

TEST(RealModel, MatchesTransformers) {
  for (const auto& [precision, tolerance] :
       {std::pair{Precision::f32, 1e-3F}, {Precision::int8, 0.4F}}) {
    const Classifier classifier(ModelSource::open(real_model, {}, {precision}));
    for (const auto& example : read_json(source_folder / "tests/fixtures/default_model.json")) {
      const TextPair pair{example["first"], example["second"]};
      EXPECT_EQ(nlohmann::json(classifier.tokenizer().encode_pair(pair.first, pair.second).ids),
                example["ids"]);
      EXPECT_THAT(classifier.logits({&pair, 1}).front(),
                  Pointwise(FloatNear(tolerance), example["logits"].get<std::vector<float>>()));
    }
    expect_specials_stay_text(classifier.tokenizer());
  }
}

class BrokenModel : public testing::Test {
 protected:
  BrokenModel() { std::filesystem::copy(tiny_model("bert"), folder.path()); }

  void set(const char* key, const nlohmann::json& value) const {
    auto config = read_json(folder.path() / "config.json");
    config[key] = value;
    folder.write("config.json", config.dump());
  }

  std::string error() const {
    return error_of([&] { Classifier(ModelSource::open(folder.path(), {}, {})); });
  }

  ScratchFolder folder;
  ScopedEnv use_cache{"ASSAY_CACHE", folder.path() / "cache"};
};

TEST_F(BrokenModel, AnUnknownArchitectureListsTheKnown) {
  set("model_type", "mamba");
  EXPECT_THAT(error(),
              AllOf(HasSubstr("config.json"), HasSubstr("mamba"), HasSubstr("deberta-v2")));
}

TEST_F(BrokenModel, AConfigOfAnotherModelNamesTheTensor) {
  set("intermediate_size", 64);
  EXPECT_THAT(error(), AllOf(HasSubstr("intermediate.dense.weight"), HasSubstr("one model")));
}

TEST_F(BrokenModel, AMissingFileSaysHowToMakeIt) {
  std::filesystem::remove(folder.path() / "model.safetensors");
  EXPECT_THAT(error(), AllOf(HasSubstr("model.safetensors"), HasSubstr("save_pretrained")));
}

TEST_F(BrokenModel, ShardsStandInForOneFile) {
  std::filesystem::rename(folder.path() / "model.safetensors",
                          folder.path() / "part-1.safetensors");
  folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "part-1.safetensors"}})");
  EXPECT_EQ(error(), "");
  folder.write("model.safetensors.index.json", R"({"weight_map": {"a": "part-2.safetensors"}})");
  EXPECT_THAT(error(), HasSubstr("part-2.safetensors"));
}

}  // namespace
}  // namespace assay::test
