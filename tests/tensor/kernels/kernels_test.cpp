// The tuned kernels against the plain ones, on every instruction set that this CPU has.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/ops/full.h>
#include <ATen/ops/ones.h>
#include <ATen/ops/randn.h>
#include <gtest/gtest.h>
#include <hwy/targets.h>

#include "assay/tensor/kernels/ops.h"
#include "assay/tensor/kernels/packed_linear.h"
#include "assay/tensor/kernels/quantize.h"

namespace assay {
namespace {

float largest_gap(const at::Tensor& a, const at::Tensor& b) {
  return a.sub(b).abs().max().item<float>();
}

// Left to the first kernel, the choice is made by several threads at once, and one of them can then
// see a disabled target.
void run_without(std::int64_t targets) {
  hwy::DisableTargets(targets);
  hwy::GetChosenTarget().Update(hwy::SupportedTargets());
}

class Kernels : public testing::TestWithParam<std::int64_t> {
 protected:
  void SetUp() override { run_without(GetParam()); }
  void TearDown() override { run_without(0); }
  at::Tensor random(at::IntArrayRef shape) { return at::randn(shape, generator_); }

 private:
  at::Generator generator_ = at::detail::createCPUGenerator(1);
};

INSTANTIATE_TEST_SUITE_P(Without, Kernels, testing::Values(0, HWY_AVX3, HWY_AVX3 | HWY_AVX2));

TEST_P(Kernels, AddNormMatches) {
  for (const std::int64_t width : {1, 7, 16, 70}) {
    const auto x = random({35, width}).add(3);
    const auto gain = random({width});
    const auto bias = random({width});
    for (const auto& residual : {at::Tensor(), random({35, width})}) {
      EXPECT_LT(largest_gap(tuned::add_norm(x, residual, gain, bias, 1e-2),
                            plain::add_norm(x, residual, gain, bias, 1e-2)),
                1e-4);
    }
  }
}

TEST_P(Kernels, AttentionMatches) {
  constexpr std::int64_t heads = 3;
  constexpr std::int64_t reach = 100;
  const std::vector<Segment> whole = {{0, 1}, {1, 37}, {38, 100}, {138, 6}};
  const std::vector<Segment> single = {{0, 1, 0}, {1, 1, 36}, {2, 1, 0}, {3, 1, 2}};
  for (const std::int64_t head_size : {10, 64}) {
    const std::int64_t width = heads * head_size;
    const auto key = random({144, width});
    const auto value = random({144, width});
    const RelativeTables tables{
        random({2 * reach - 1, width}), random({2 * reach - 1, width}), {}, reach};
    const RelativeTables packed{tuned::pack_relative(tables.keys, heads),
                                tuned::pack_relative(tables.queries, heads),
                                {},
                                reach};
    const RelativeTables biased{.biases = random({heads, 2 * reach - 1 + bias_margin}),
                                .reach = reach};
    for (const auto& queries : {whole, single}) {
      const auto query = random({queries.back().offset + queries.back().count, width});
      for (const bool causal : {false, true}) {
        const AttentionLayout layout{queries, whole, heads, 0.2F, causal};
        for (const auto& [for_tuned, for_plain] :
             {std::pair{packed, tables}, {biased, biased}, {}}) {
          EXPECT_LT(largest_gap(tuned::attention(query, key, value, layout, for_tuned),
                                plain::attention(query, key, value, layout, for_plain)),
                    1e-4);
        }
      }
    }
  }
}

TEST_P(Kernels, LinearMatchesInEveryPrecision) {
  const auto x = random({131, 77}).add(1);
  const auto weight = random({300, 77}).div(9);
  const auto bias = random({300});
  for (const auto& [precision, tolerance] :
       {std::pair{Precision::f32, 1e-4}, {Precision::bf16, 0.04}, {Precision::int8, 0.1}}) {
    if (precision == Precision::bf16 && !cpu_has_bf16()) continue;
    const PackedLinear linear(precision, Workload::encoder, 77, 300,
                              PackedLinear::pack(precision, Workload::encoder, weight, bias, x));
    for (const Activation activation : {Activation::none, Activation::gelu, Activation::gelu_tanh,
                                        Activation::relu, Activation::tanh}) {
      const auto result = linear.forward(x, activation);
      EXPECT_LT(largest_gap(result, plain::linear(x, weight, bias, activation)), tolerance);
      EXPECT_TRUE(linear.forward(x.narrow(0, 70, 1), activation).equal(result.narrow(0, 70, 1)));
    }
  }
}

TEST_P(Kernels, ADecodersInt8SurvivesAHugeValueThatItsSampleLacked) {
  const auto weight = random({100, 512}).div(20);
  const auto bias = random({100});
  auto x = random({70, 512});
  x.select(1, 9).fill_(300);
  weight.select(1, 9).zero_();
  const auto gap_for = [&](Workload workload) {
    const PackedLinear linear(
        Precision::int8, workload, 512, 100,
        PackedLinear::pack(Precision::int8, workload, weight, bias, random({50, 512})));
    const auto result = linear.forward(x, Activation::none);
    for (const std::int64_t rows : {1, 3, 20, 33})
      EXPECT_TRUE(
          linear.forward(x.narrow(0, 2, rows), Activation::none).equal(result.narrow(0, 2, rows)));
    return largest_gap(result, plain::linear(x, weight, bias, Activation::none));
  };
  EXPECT_LT(gap_for(Workload::decoder), gap_for(Workload::encoder) / 2);
}

// On AVX2, the largest codes side by side would overflow a 16-bit sum.
TEST_P(Kernels, Int8DoesNotSaturate) {
  auto sample = at::ones({2, 128});
  sample[1].neg_();
  const auto x = at::full({1, 128}, 4.F);
  for (const float sign : {1.F, -1.F}) {
    const auto weight = at::full({32, 128}, sign);
    const auto bias = at::full({32}, 0.F);
    const PackedLinear linear(
        Precision::int8, Workload::encoder, 128, 32,
        PackedLinear::pack(Precision::int8, Workload::encoder, weight, bias, sample));
    EXPECT_LT(largest_gap(linear.forward(x, Activation::none), at::full({1, 32}, 512 * sign)), 8);
  }
}

TEST_P(Kernels, NeighbouringCodesFitSixteenBits) {
  const auto codes =
      quantize_weights(random({64, 200}), random({64}), random({9, 200})).codes.to(at::kInt);
  EXPECT_LE(codes.slice(1, 0, {}, 2).add(codes.slice(1, 1, {}, 2)).abs().max().item<int>(), 128);
}

}  // namespace
}  // namespace assay
