#include "assay/tensor/nn/sequence_model.h"

#include <c10/core/InferenceMode.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "assay/base/error.h"
#include "assay/tensor/nn/loaded_weights.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

// On a CPU: enough rows to pay for reading the weights, and few enough to stay in the cache.
constexpr std::size_t cpu_batch_tokens = 1024;
constexpr std::size_t gpu_batch_tokens = 16384;

}  // namespace

struct SequenceModel::Loaded {
  std::unique_ptr<LoadedWeights> weights;
  std::unique_ptr<Network> network;
};

void require_runnable(const Config& config, const ComputeOptions& options, Head head) {
  if (architecture_of(config) != make_bert && head != Head::classifier) {
    throw Error("{}: assay embeds only with BERT and RoBERTa; choose a model of those",
                config.path().string());
  }
  require_device(options);
}

SequenceModel::SequenceModel(const Checkpoint& checkpoint, const ComputeOptions& options,
                             std::span<const Tokens> typical_inputs, Head head)
    : loaded_(std::make_unique<Loaded>()) {
  const Config& config = checkpoint.config;
  require_runnable(config, options, head);
  std::string use = fmt::format("{}", static_cast<int>(head));
  for (const Tokens& input : typical_inputs) use += fmt::format("{}", input.ids);
  loaded_->weights = std::make_unique<LoadedWeights>(checkpoint, options, Workload::encoder, use);
  loaded_->weights->build(
      [&](Weights& weights) {
        loaded_->network = head == Head::classifier ? architecture_of(config)(config, weights)
                                                    : make_bert_embedder(config, weights, head);
        weights.require_adapter_used();
      },
      [&] {
        PackedBatch sample;
        for (Tokens input : typical_inputs) {
          input.ids.resize(std::min(input.ids.size(), max_tokens()));
          input.types.resize(input.ids.size());
          sample.add(input);
        }
        loaded_->network->forward(sample);
      });
}

SequenceModel::~SequenceModel() = default;

std::size_t SequenceModel::max_tokens() const { return loaded_->network->max_tokens(); }

std::vector<std::vector<float>> SequenceModel::outputs(std::span<const Tokens> sequences) const {
  for (const Tokens& sequence : sequences) {
    if (sequence.ids.empty() || sequence.ids.size() > max_tokens()) {
      throw Error("the model reads 1 to {} tokens, and was given {}; shorten the text",
                  max_tokens(), sequence.ids.size());
    }
  }
  const c10::InferenceMode inference;
  std::vector<std::vector<float>> results(sequences.size());
  const std::size_t batch_tokens = loaded_->weights->tuned() ? cpu_batch_tokens : gpu_batch_tokens;
  for (const auto& members : plan_batches(sequences, batch_tokens)) {
    PackedBatch batch;
    for (const std::size_t index : members) batch.add(sequences[index]);
    const auto rows = loaded_->network->forward(batch).to(at::kCPU, at::kFloat).contiguous();
    const auto* row = rows.const_data_ptr<float>();
    for (const std::size_t index : members) {
      results[index].assign(row, row + rows.size(1));
      row += rows.size(1);
    }
  }
  return results;
}

}  // namespace assay
