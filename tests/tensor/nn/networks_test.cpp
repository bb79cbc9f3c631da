// Every architecture against what transformers gave for the same tiny checkpoint.
#include <gmock/gmock.h>

#include "assay/tensor/nn/network.h"
#include "assay/tensor/nn/sequence_model.h"
#include "support/fixtures.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using Rows = std::vector<std::vector<float>>;
using testing::FloatNear;
using testing::Pointwise;

class Networks : public testing::TestWithParam<const char*> {
 protected:
  Networks() {
    for (const auto& example : read_json(folder / "expected.json")) {
      inputs.push_back({example["ids"], example["types"]});
      expected.push_back(example["logits"]);
    }
  }

  SequenceModel load(Precision precision) const { return {{config, files}, {precision}, inputs}; }

  void expect_near(const Rows& rows, float tolerance) const {
    ASSERT_EQ(rows.size(), expected.size());
    for (std::size_t i = 0; i < rows.size(); ++i) {
      EXPECT_THAT(rows[i], Pointwise(FloatNear(tolerance), expected[i]));
    }
  }

  ScratchFolder cache;
  ScopedEnv use_cache{"ASSAY_CACHE", cache.path()};
  std::filesystem::path folder = tiny_model(GetParam());
  Config config{folder / "config.json"};
  std::vector<std::filesystem::path> files = {folder / "model.safetensors"};
  std::vector<Tokens> inputs;
  Rows expected;
};

INSTANTIATE_TEST_SUITE_P(Tiny, Networks, testing::ValuesIn(tiny_models));

TEST_P(Networks, LogitsMatchTransformers) {
  expect_near(load(Precision::f32).outputs(inputs), 1e-4);
  expect_near(load(Precision::bf16).outputs(inputs), 0.1);
  expect_near(load(Precision::int8).outputs(inputs), 0.1);
}

TEST_P(Networks, GradientsMatchTransformers) {
  Weights weights(files, {.training = Training()});
  PackedBatch batch;
  for (const Tokens& input : inputs) batch.add(input);
  architecture_of(config)(config, weights)->forward(batch).square().sum().backward();

  const Safetensors gradients = open_safetensors(folder / "gradients.safetensors");
  ASSERT_EQ(weights.parameters().size(), gradients.tensors.size());
  for (const auto& [name, stored] : gradients.tensors) {
    const at::Tensor wanted = stored.read();
    const auto gap = weights.parameters().at(name).grad().sub(wanted).abs().max().item<float>();
    EXPECT_LT(gap, 1e-4 + 1e-3 * wanted.abs().max().item<float>()) << name;
  }
}

TEST_P(Networks, AResultDependsOnNeitherBatchNorThreadsNorCache) {
  for (const Precision precision : {Precision::f32, Precision::int8}) {
    set_compute_threads(2);
    const Rows together = load(precision).outputs(inputs);
    set_compute_threads(1);
    const SequenceModel from_cache = load(precision);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      EXPECT_EQ(from_cache.outputs(std::span(inputs).subspan(i, 1)).front(), together[i]);
    }
  }
}

TEST_P(Networks, ADamagedCacheIsMadeAgain) {
  const Rows before = load(Precision::int8).outputs(inputs);
  const auto file = std::filesystem::directory_iterator(cache.path() / "weights")->path();
  const auto size = std::filesystem::file_size(file);
  std::filesystem::resize_file(file, size / 2);
  EXPECT_EQ(load(Precision::int8).outputs(inputs), before);
  EXPECT_EQ(std::filesystem::file_size(file), size);
}

TEST_P(Networks, RefusesMoreThanItsWindow) {
  const SequenceModel model = load(Precision::f32);
  const auto of_size = [](std::size_t size) {
    return std::vector{Tokens{std::vector<std::int64_t>(size, 2), std::vector<std::int64_t>(size)}};
  };
  EXPECT_EQ(model.outputs(of_size(model.max_tokens())).size(), 1);
  EXPECT_THAT(error_of([&] { model.outputs(of_size(model.max_tokens() + 1)); }),
              testing::HasSubstr("shorten"));
}

TEST(Safetensors, EveryTruncationIsAClearError) {
  const ScratchFolder scratch;
  const std::string whole = read_file(tiny_model("bert") / "model.safetensors");
  for (const std::size_t size : {0UL, 5UL, 8UL, 100UL, whole.size() / 2, whole.size() - 1}) {
    const auto file = scratch.write("model.safetensors", whole.substr(0, size));
    EXPECT_EQ(error_of([&] { open_safetensors(file); }),
              file.string() + " is truncated; delete it and download the model again")
        << size;
  }
}

}  // namespace
}  // namespace assay::test
