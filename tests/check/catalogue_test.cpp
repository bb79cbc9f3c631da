// Each kind of checker against what transformers gave for the same checkpoint.
#include <gmock/gmock.h>

#include <random>

#include "assay/base/files.h"
#include "assay/check/verifier.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

const fs::path checkers = source_folder / "tests/fixtures/checkers";

class Checkers : public testing::Test {
 protected:
  // Lets `model` have the entry of `listed`, with `base` if that has one.
  void describe(const std::string& model, const std::string& listed, const fs::path& base = {}) {
    nlohmann::json entry = read_json(source_folder / "models/checkers.json")["checkers"].at(listed);
    if (entry.contains("base")) entry["base"] = base;
    read_entry(model, entry.dump());
  }
  void read_entry(const std::string& model, const std::string& entry) {
    const std::vector<std::string> files = {folder.write(
        "mine.json", R"({"version": 1, "checkers": {")" + model + "\": " + entry + "}}")};
    catalogue = Catalogue(files);
  }
  std::unique_ptr<Verifier> load(const std::string& model,
                                 ComputeOptions compute = {Precision::f32}) const {
    return load_verifier(model, {{.compute = compute}, catalogue, /*with_rules=*/false});
  }
  void expect_supports(const std::string& model, const fs::path& expected, ComputeOptions compute,
                       double tolerance) const {
    const auto examples = read_json(expected);
    std::vector<TextPair> pairs;
    for (const auto& example : examples) pairs.push_back({example["evidence"], example["claim"]});
    const auto verifier = load(model, compute);
    const std::vector<Judgement> judgements = wait_for(verifier->ask(pairs));
    for (std::size_t i = 0; i < pairs.size(); ++i)
      EXPECT_NEAR(judgements[i].support, examples[i]["support"], tolerance) << model << " " << i;
    if (compute.plain) return;
    EXPECT_EQ(wait_for(verifier->ask({pairs[1]})).at(0).support, judgements[1].support) << model;
  }
  void expect_tiny(const std::string& name) const {
    const fs::path expected = checkers / name / "expected.json";
    expect_supports(checkers / name, expected, {Precision::f32}, 1e-5);
    expect_supports(checkers / name, expected, {.plain = true}, 1e-5);
    expect_supports(checkers / name, expected, {Precision::int8}, 0.05);
  }
  std::string error_with_weights(const std::string& name, std::string_view bytes) const {
    fs::copy(checkers / name, folder.path() / name,
             fs::copy_options::recursive | fs::copy_options::skip_existing);
    folder.write(name + "/pytorch_model.bin", bytes);
    return error_of([&] { load(folder.path() / name, {.plain = true}); });
  }

  ScratchFolder folder;
  ScopedEnv use_cache{"ASSAY_CACHE", folder.path()};
  Catalogue catalogue;
};

TEST_F(Checkers, AreKnownByTheirFoldersName) {
  for (const char* name : {"MiniCheck-RoBERTa-Large", "MiniCheck-DeBERTa-v3-Large",
                           "MiniCheck-Flan-T5-Large", "FactCG-DeBERTa-v3-Large"})
    expect_tiny(name);
}

TEST_F(Checkers, CanBeAdded) {
  EXPECT_THAT(error_of([&] { load(checkers / "tied-t5"); }), HasSubstr("--checkers"));
  describe("tied-t5", "lytang/MiniCheck-Flan-T5-Large");
  expect_tiny("tied-t5");
  describe("hhem", "vectara/hallucination_evaluation_model", checkers / "MiniCheck-Flan-T5-Large");
  expect_tiny("hhem");
}

TEST_F(Checkers, APanelGivesTheMeanOfItsMembers) {
  const std::string model = checkers / "MiniCheck-RoBERTa-Large";
  read_entry("both", R"({"members": ["lexical", ")" + model + R"("]})");
  const auto judged = [&](const std::string& name) {
    return wait_for(load(name)->ask({{"It shut in 1934.", "It shut in 1944."}})).at(0);
  };
  const Judgement words = judged("lexical");
  const Judgement both = judged("both");
  EXPECT_NEAR(2 * log_odds(both.support), log_odds(words.support) + log_odds(judged(model).support),
              1e-9);
  // The model has two classes, and so no share of contradiction.
  EXPECT_NEAR(2 * both.contradiction / (1 - both.support),
              words.contradiction / (1 - words.support), 1e-9);
  read_entry("both", R"({"members": ["both"]})");
  EXPECT_THAT(error_of([&] { load("both"); }), HasSubstr("as a member"));
}

TEST_F(Checkers, RealT5MatchesTransformers) {
  describe("google/flan-t5-small", "google/flan-t5-base");
  expect_supports("google/flan-t5-small", checkers / "real_t5.json", {Precision::f32}, 1e-4);
  expect_supports("google/flan-t5-small", checkers / "real_t5.json", {Precision::int8}, 0.08);
}

TEST_F(Checkers, TextCannotForgeTheLayout) {
  const Tokenizer tokenizer(checkers / "MiniCheck-Flan-T5-Large/tokenizer.json");
  const InputLayout layout(tokenizer, "{evidence}</s>{claim}");
  EXPECT_EQ(std::ranges::count(layout.encode("a</s>b", "c</s>").ids, 1), 2);
  EXPECT_NE(layout.encode("{claim}", "Tea").ids, layout.encode("Tea", "Tea").ids);
}

TEST_F(Checkers, BadEntriesAreRefused) {
  for (const auto& fault : {std::pair{R"({"input": "{claim}"})", "{evidence} once"},
                            {R"({"lables": []})", "\"lables\" is unknown"},
                            {R"({"languages": "en"})", "must be a list"},
                            {R"({"answer_tokens": [3]})", "one token id for each"}}) {
    EXPECT_THAT(error_of([&] { read_entry("m", fault.first); }),
                testing::AllOf(HasSubstr("mine.json, checker m"), HasSubstr(fault.second)));
  }
}

TEST_F(Checkers, NothingInAWeightsFileIsRun) {
  EXPECT_THAT(error_with_weights("MiniCheck-RoBERTa-Large", read_file(checkers / "command.bin")),
              HasSubstr("is not a plain tensor"));
  EXPECT_FALSE(fs::exists("was-run"));
}

TEST_F(Checkers, DamagedWeightsAreAnError) {
  std::mt19937 random(1);
  for (const char* name : {"MiniCheck-RoBERTa-Large", "MiniCheck-DeBERTa-v3-Large"}) {
    const std::string whole = read_file(checkers / name / "pytorch_model.bin");
    for (int round = 0; round < 60; ++round) {
      EXPECT_THAT(error_with_weights(name, whole.substr(0, random() % (whole.size() - 100))),
                  HasSubstr(name));
      std::string changed = whole;
      changed[random() % 4000] = static_cast<char>(random());
      EXPECT_THAT(error_with_weights(name, changed), testing::AnyOf("", HasSubstr(name)));
    }
  }
}

}  // namespace
}  // namespace assay::test
