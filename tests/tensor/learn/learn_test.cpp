#include <ATen/ops/cat.h>
#include <ATen/ops/tensor.h>
#include <gmock/gmock.h>

#include <numeric>

#include "assay/tensor/learn/adamw.h"
#include "assay/tensor/learn/advantages.h"
#include "assay/tensor/learn/learner.h"
#include "assay/tensor/learn/objective.h"
#include "assay/tensor/learn/schedule.h"
#include "support/decoders.h"
#include "support/scratch.h"

namespace assay::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

Sample sample_of(std::int64_t seed, std::size_t size, std::size_t prompt) {
  Sample sample{.right_outputs = {true, false, seed % 2 == 0}};
  for (std::int64_t i = 0; std::cmp_less(i, size); ++i) {
    const bool is_target = std::cmp_greater_equal(i, prompt);
    sample.tokens.ids.push_back(5 + (7 * i + (is_target ? 13 * seed : 0)) % 90);
    sample.tokens.types.push_back(0);
    sample.is_target.push_back(is_target);
  }
  return sample;
}

double relative_error(const at::Tensor& one, const at::Tensor& other) {
  return one.sub(other).norm().item<double>() / other.norm().item<double>();
}

TEST(Schedule, WarmsUpAndFalls) {
  const Schedule cosine{Schedule::Shape::cosine, 0.1};
  std::vector<double> factors;
  for (const int done : {0, 5, 10, 40, 100}) factors.push_back(cosine.factor(done, 100));
  EXPECT_THAT(factors, Pointwise(DoubleNear(1e-6), {0.0, 0.5, 1.0, 0.75, 0.0}));
  EXPECT_NEAR((Schedule{Schedule::Shape::linear, 10}.factor(40, 100)), 0.666667, 1e-6);
  EXPECT_EQ(Schedule().factor(0, 1), 1);
}

TEST(Advantages, AreTakenWithinAGroup) {
  using Rewards = std::vector<std::optional<double>>;
  const auto near = [](const std::vector<double>& values) {
    return Pointwise(DoubleNear(1e-6), values);
  };
  EXPECT_THAT(advantages_of(Rewards{1, 0, 0, 0.5}, 4, RewardScale::group),
              near({1.305310, -0.783186, -0.783186, 0.261062}));
  EXPECT_THAT(advantages_of(Rewards{0.9, 0.901}, 2, RewardScale::group),
              near({-0.619497, 0.619497}));
  EXPECT_THAT(advantages_of(Rewards{1, 0, 0, 0.5}, 2, RewardScale::batch),
              near({1.044248, -1.044248, -0.522124, 0.522124}));
  EXPECT_THAT(advantages_of(Rewards{3, std::nullopt, 1}, 3, RewardScale::none), near({1, 0, -1}));
  EXPECT_THAT(advantages_of(Rewards{0.1, 0.1, 0.1}, 3, RewardScale::group), testing::Each(0.0));
}

TEST(AdamW, DecaysMatricesAlsoWhenOffloaded) {
  const ScratchFolder folder;
  for (const std::filesystem::path& place : {std::filesystem::path(), folder.path()}) {
    const at::Tensor matrix = at::tensor({1.F}).view({1, 1});
    const at::Tensor bias = at::tensor({1.F});
    AdamW optimizer({{"matrix", matrix}, {"bias", bias}},
                    {.weight_decay = 0.01, .offload_folder = place});
    std::int64_t number = 0;
    for (const float gradient : {0.5F, -0.25F}) {
      matrix.mutable_grad() = at::tensor({gradient}).view({1, 1});
      optimizer.update(++number, 0.1, optimizer.gradient_norm());
    }
    EXPECT_NEAR(matrix.item<double>(), 0.871467, 1e-6);
    EXPECT_EQ(bias.item<double>(), 1);
  }
}

TEST(AdamW, Clips) {
  const at::Tensor weights = at::tensor({0.F, 0.F});
  weights.mutable_grad() = at::tensor({3.F, 4.F});
  AdamW optimizer({{"w", weights}}, {.beta1 = 0});
  EXPECT_EQ(optimizer.gradient_norm(), 5);
  optimizer.update(1, 0.1, 5);
  EXPECT_TRUE(optimizer.state().at("w.moments")[0].allclose(at::tensor({0.6F, 0.8F})));
}

TEST(Packing, ComputesSharedBeginningsOnce) {
  std::vector<Example> examples = {
      {sample_of(1, 14, 10), sample_of(2, 12, 10)}, {sample_of(3, 5, 2)}, {sample_of(1, 13, 10)}};
  EXPECT_EQ(parts_of(examples, 16).size(), 2) << "a classifier's samples share nothing";
  for (Example& example : examples) {
    for (Sample& sample : example) sample.right_outputs.clear();
  }
  const Packed packed = pack(parts_of(examples, 100).at(0));
  EXPECT_EQ(packed.batch.ids.size(), 2 + 8 + 3 + 1 + 2);
  EXPECT_THAT(packed.places, testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2));
  EXPECT_EQ(parts_of(examples, 16).size(), 1);
  EXPECT_EQ(parts_of(examples, 13).size(), 3);
}

TEST(Packing, KeepsTheMasksOfLongSamplesSmall) {
  std::vector<Example> examples = {{sample_of(1, 3000, 2990), sample_of(2, 3000, 2990)},
                                   {sample_of(3, 9, 4)}};
  const Packed packed = pack(parts_of(examples, 10'000).at(0));
  EXPECT_EQ(packed.batch.ids.size(), 4 + 4 + 2990 + 9 + 9);
}

TEST(LogProbabilities, AreRightOverManyChunks) {
  constexpr std::int64_t vocabulary = 800'000;
  const std::int64_t rows = 4 * logit_rows(vocabulary) + 3;
  std::vector<std::int64_t> targets(rows);
  std::iota(targets.begin(), targets.end(), 70);
  const auto run = [&](bool is_tuned) {
    const auto x = random_tensor("x", 0, {rows, 4}, 1, true).requires_grad_();
    const auto weight = random_tensor("w", 0, {vocabulary, 4}, 1, true).requires_grad_();
    const LinearWeights weights{.masters = {weight}, .joined = weight.detach()};
    const at::Tensor scores =
        is_tuned ? tuned::log_probabilities(x, weights, targets, 0.7)
                 : plain::token_scores(x, weights, targets, 0.7, false).select(1, 0);
    scores.backward(random_tensor("slopes", 0, {rows}, 1, true));
    return std::array{scores.detach(), x.grad(), weight.grad()};
  };
  const auto ours = run(true);
  const auto oracle = run(false);
  for (std::size_t i = 0; i < ours.size(); ++i)
    EXPECT_LT(relative_error(ours.at(i), oracle.at(i)), 1e-3) << i;
}

// For a decoder, several blocks of attention.
std::size_t objective_length(const LearnerOptions& options) {
  return options.objective == Objective::sft ? 150 : 40;
}

at::Tensor gradient_of(const Checkpoint& checkpoint, const LearnerOptions& options) {
  Policy policy(checkpoint, options);
  for (const auto& [name, tensor] : policy.weights().learned()) {
    if (name.ends_with("lora_B.weight"))
      tensor.detach().copy_(random_tensor(name, 0, tensor.sizes(), 0.05, true));
  }
  std::vector<Example> examples = {{sample_of(1, objective_length(options), 9)},
                                   {sample_of(2, 21, 3)},
                                   {sample_of(3, 33, 30)},
                                   {sample_of(1, 14, 9)}};
  learn(policy, examples);
  std::vector<at::Tensor> all;
  for (const auto& [name, tensor] : policy.weights().learned())
    all.push_back(tensor.grad().flatten());
  return at::cat(all);
}

void expect_plain_gradients(const Checkpoint& checkpoint, Objective objective) {
  for (const LoraOptions& lora : {LoraOptions(), LoraOptions{3, 6}}) {
    const auto with = [&](Precision precision, bool is_plain) {
      return gradient_of(checkpoint,
                         {objective, {.precision = precision, .plain = is_plain}, lora});
    };
    const at::Tensor oracle = with(Precision::f32, true);
    EXPECT_LT(relative_error(with(Precision::f32, false), oracle), 1e-4);
    EXPECT_LT(relative_error(with(Precision::bf16, true), oracle), 0.1);
    EXPECT_LT(relative_error(with(Precision::bf16, false), oracle), 0.1);
  }
}

TEST(TunedGradients, AgreeWithThePlainOnes) {
  for (const char* name : tiny_decoders) {
    SCOPED_TRACE(name);
    expect_plain_gradients(checkpoint_of(name), Objective::sft);
  }
  for (const char* name : {"bert", "roberta", "deberta-v3"}) {
    SCOPED_TRACE(name);
    expect_plain_gradients(
        {Config(tiny_model(name) / "config.json"), {tiny_model(name) / "model.safetensors"}},
        Objective::classifier);
  }
}

TEST(Learner, SamplesFromItsLatestWeights) {
  for (const bool is_plain : {false, true}) {
    for (const LoraOptions& lora : {LoraOptions(), LoraOptions{3, 6}}) {
      LearnerOptions options{Objective::grpo, {.plain = is_plain}, lora};
      options.loss.grpo.temperature = 0.7;
      Learner learner(checkpoint_of("qwen3"), options);
      const auto mismatch = [&](Precision precision) {
        Sample sample = sample_of(0, 20, 20);
        const Rollout rollout = learner.roll_out({{sample.tokens.ids, {{1}}, 30, {0.7}, true, 0.7}},
                                                 precision, sample.tokens.ids)[0][0];
        sample.tokens.ids.insert(sample.tokens.ids.end(), rollout.tokens.begin(),
                                 rollout.tokens.end());
        sample.is_target.resize(sample.size(), true);
        sample.sampled_log_probabilities = rollout.log_probabilities;
        sample.advantage = 1;
        std::vector<Example> examples = {{sample}};
        return learner.update(examples, 0.01);
      };
      for (int step = 0; step < 3; ++step) EXPECT_LT(mismatch(Precision::f32).at("mismatch"), 1e-4);
      if (is_plain) continue;
      const StepMetrics rough = mismatch(Precision::int8);
      EXPECT_THAT(rough.at("mismatch"), testing::AllOf(testing::Gt(1e-3), testing::Lt(0.3)));
      EXPECT_GT(std::abs(rough.at("loss") + 1), 1e-5);  // without the correction it is -1
    }
  }
}

}  // namespace
}  // namespace assay::test
