#include "assay/tensor/learn/learner.h"

#include <ATen/core/grad_mode.h>
#include <malloc.h>

#include <climits>
#include <cmath>

#include "assay/base/hash.h"
#include "assay/base/interrupt.h"
#include "assay/tensor/learn/adamw.h"
#include "assay/tensor/learn/objective.h"

namespace assay {
namespace {

constexpr const char* state_format = "assay-checkpoint";
constexpr const char* state_version = "1";
const Metadata for_transformers = {{"format", "pt"}};

std::uint64_t hash_of(const at::Tensor& tensor, std::uint64_t before) {
  const at::Tensor values = tensor.cpu().contiguous();
  return hash64({static_cast<const char*>(values.const_data_ptr()), values.nbytes()}, before);
}

std::string checksum_of(const NamedTensors& tensors, const std::string& text) {
  std::uint64_t hash = hash64(text);
  for (const auto& [name, tensor] : tensors) hash = hash_of(tensor, hash);
  return std::to_string(hash);
}

void require_finite(const NamedTensors& tensors) {
  for (const auto& [name, tensor] : tensors) {
    if (!std::isfinite(tensor.detach().sum().item<double>()))
      throw NotFinite("{} is no longer finite", name);
  }
}

}  // namespace

struct Learner::State {
  State(const Checkpoint& checkpoint, const LearnerOptions& options)
      : policy(checkpoint, options), optimizer(policy.weights().learned(), options.optimizer) {}

  Policy policy;
  AdamW optimizer;
  std::int64_t updates = 0;
};

Learner::Learner(const Checkpoint& checkpoint, const LearnerOptions& options)
    : state_(std::make_unique<State>(checkpoint, options)) {}

Learner::~Learner() = default;

StepMetrics Learner::update(std::span<Example> examples, double rate) {
  // Each pass needs the memory that the last one freed, and getting it back from the system costs a
  // page fault for every 4 kB.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, INT_MAX);
  state_->optimizer.drop_gradients();
  StepMetrics metrics = learn(state_->policy, examples).metrics;
  const double norm = metrics["grad_norm"] = state_->optimizer.gradient_norm();
  if (!std::isfinite(metrics["loss"]) || !std::isfinite(norm))
    throw NotFinite("the loss is {}, and the gradient's norm is {}", metrics["loss"], norm);
  state_->optimizer.update(++state_->updates, rate, norm);
  state_->policy.weights().count_update();
  return metrics;
}

StepMetrics Learner::evaluate(std::span<Example> examples) {
  const at::NoGradGuard no_gradients;
  return learn(state_->policy, examples).metrics;
}

Gradient Learner::gradient_of(std::span<Example> examples, bool as_step) {
  state_->optimizer.drop_gradients();
  const double loss = learn(state_->policy, examples).metrics["loss"];
  if (!std::isfinite(loss)) throw NotFinite("the loss is {}", loss);
  return {loss, state_->optimizer.flat_gradient(as_step)};
}

std::vector<std::vector<Rollout>> Learner::roll_out(std::vector<RolloutRequest> requests,
                                                    Precision precision,
                                                    std::span<const std::int64_t> typical_text) {
  Policy& policy = state_->policy;
  ComputeOptions compute = policy.options().compute;
  compute.precision = precision;
  LanguageModel model(policy.weights(), DecoderConfig::read(policy.config()), compute,
                      typical_text);
  RolloutEngine engine(model, RolloutEngine::limits_for(model, compute.device));
  std::vector<std::vector<Rollout>> results(requests.size());
  for (std::size_t i = 0; i < requests.size(); ++i) {
    engine.submit(std::move(requests[i]),
                  [&results, i](std::vector<Rollout> done) { results[i] = std::move(done); });
  }
  while (!engine.is_idle()) {
    throw_if_interrupted();
    engine.step();
  }
  return results;
}

void Learner::save_state(const std::filesystem::path& path, const std::string& note) const {
  require_finite(state_->policy.weights().learned());
  const NamedTensors tensors = state_->optimizer.state();
  const std::string updates = std::to_string(state_->updates);
  write_safetensors(path, tensors,
                    {{"format", state_format},
                     {"version", state_version},
                     {"updates", updates},
                     {"note", note},
                     {"checksum", checksum_of(tensors, updates + note)}});
}

std::string Learner::load_state(const std::filesystem::path& path) {
  const auto damaged = [&] {
    return Error("{} is damaged; put a copy in its place, or delete it to train from the start",
                 path.string());
  };
  Safetensors file;
  try {
    file = open_safetensors(path);
  } catch (const Error&) {
    throw damaged();
  }
  Metadata& about = file.metadata;
  if (about["format"] != state_format) throw damaged();
  if (about["version"] != state_version) {
    throw Error("{} has the version {}, and this assay reads {}; resume with a newer assay",
                path.string(), about["version"], state_version);
  }
  const NamedTensors tensors = state_->optimizer.state();
  std::uint64_t hash = hash64(about["updates"] + about["note"]);
  for (const auto& [name, tensor] : tensors) {
    const auto stored = file.tensors.find(name);
    if (stored == file.tensors.end() || !tensor.sizes().equals(stored->second.shape()))
      throw damaged();
    hash = hash_of(stored->second.read().to(tensor.scalar_type()), hash);
  }
  if (about["checksum"] != std::to_string(hash)) throw damaged();
  for (const auto& [name, tensor] : tensors) tensor.copy_(file.tensors.at(name).read());
  state_->updates = std::stoll(about["updates"]);
  state_->policy.weights().count_update();
  return about["note"];
}

void Learner::save_weights(const std::filesystem::path& path) const {
  const NamedTensors tensors = state_->policy.weights().learned();
  require_finite(tensors);
  write_safetensors(path, tensors, for_transformers);
}

std::vector<std::string> Learner::lora_layers() const {
  const Lora* lora = state_->policy.weights().lora();
  return lora ? lora->layers() : std::vector<std::string>();
}

void save_merged(const Checkpoint& checkpoint, Precision precision,
                 const std::filesystem::path& path) {
  Weights weights(checkpoint.weights, {.precision = precision}, checkpoint.adapter);
  NamedTensors tensors = weights.merged(weights.backend().product_type());
  if (tensors.contains(score_weight)) tensors.erase("lm_head.weight");
  write_safetensors(path, tensors, for_transformers);
}

}  // namespace assay
