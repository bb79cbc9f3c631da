#include "assay/tensor/nn/sequence_model.h"

#include <ATen/Context.h>
#include <c10/core/InferenceMode.h>
#include <fmt/ranges.h>
#include <malloc.h>

#include <algorithm>

#include "assay/base/env.h"
#include "assay/base/error.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/tensor/nn/network.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

// On a CPU: enough rows to pay for reading the weights, and few enough to stay in the cache.
constexpr std::size_t cpu_batch_tokens = 1024;
constexpr std::size_t gpu_batch_tokens = 16384;

Precision precision_for(const ComputeOptions& options) {
  if (options.device == Device::cuda) return options.precision.value_or(Precision::f32);
  if (options.precision == Precision::bf16 && !cpu_has_bf16()) {
    log_warning("this CPU has no bf16 instructions, so the model runs in f32");
    return Precision::f32;
  }
  return options.precision.value_or(Precision::int8);
}

// A changed model takes over its old file, so that stale conversions do not pile up.
ConvertedCache open_cache(const Config& config, std::span<const fs::path> files,
                          Precision precision, std::span<const Tokens> typical_inputs, Head head) {
  std::string key = fmt::format("{} {}", static_cast<int>(head), config.dump());
  for (const fs::path& file : files) {
    key += fmt::format(" {} {} {}", fs::canonical(file).string(), fs::file_size(file),
                       fs::last_write_time(file).time_since_epoch().count());
  }
  for (const Tokens& input : typical_inputs) key += fmt::format("{}", input.ids);
  const std::string name =
      fmt::format("{:.16}-{}-{}.safetensors", sha256(fs::canonical(files.front()).string()),
                  name_of(precision), packing_signature());
  return {assay_cache_folder() / "weights" / name, sha256(key)};
}

}  // namespace

struct SequenceModel::Loaded {
  std::optional<ConvertedCache> converted;
  std::unique_ptr<Weights> weights;
  std::unique_ptr<Network> network;
};

void require_runnable(const Config& config, const ComputeOptions& options, Head head) {
  if (architecture_of(config) != make_bert && head != Head::classifier) {
    throw Error("{}: assay embeds only with BERT and RoBERTa; choose a model of those",
                config.path().string());
  }
  if (options.device != Device::cuda) return;
  if (!at::hasCUDA()) {
    throw Error(
        "--device cuda needs a GPU and an assay built with a CUDA LibTorch; use --device cpu");
  }
  if (options.precision == Precision::int8) {
    throw Error("int8 runs on a CPU only; with --device cuda use --precision f32 or bf16");
  }
}

SequenceModel::SequenceModel(const Config& config, std::span<const fs::path> weight_files,
                             const ComputeOptions& options, std::span<const Tokens> typical_inputs,
                             Head head)
    : loaded_(std::make_unique<Loaded>()) {
  require_runnable(config, options, head);
  // Keep freed activations in the heap: handing them back costs a page fault for every 4 kB.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  const c10::InferenceMode inference;
  Backend backend{.precision = precision_for(options), .device = options.device};
  if (options.device == Device::cpu) {
    backend.converted = &loaded_->converted.emplace(
        open_cache(config, weight_files, backend.precision, typical_inputs, head));
  }
  loaded_->weights = std::make_unique<Weights>(weight_files, backend);
  const auto make_network = [&] {
    Weights& weights = *loaded_->weights;
    return head == Head::classifier ? architecture_of(config)(config, weights)
                                    : make_bert_embedder(config, weights, head);
  };
  loaded_->network = make_network();
  if (!backend.converted || !backend.converted->empty()) return;

  // One pass converts every layer, each fitted to what the layers before it give.
  PackedBatch sample;
  for (Tokens input : typical_inputs) {
    input.ids.resize(std::min(input.ids.size(), max_tokens()));
    input.types.resize(input.ids.size());
    sample.add(input);
  }
  loaded_->network->forward(sample);
  backend.converted->save();
  loaded_->network = make_network();  // lets go of the copies in memory
  malloc_trim(0);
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
  const std::size_t batch_tokens = loaded_->converted ? cpu_batch_tokens : gpu_batch_tokens;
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
