#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "assay/tensor/kernels/compute.h"
#include "assay/tensor/nn/adapter.h"
#include "assay/tensor/nn/converted_cache.h"
#include "assay/tensor/nn/lora.h"
#include "assay/tensor/nn/safetensors.h"

namespace assay {

// A reward model's last layer. Training makes one if the checkpoint has none.
inline constexpr const char* score_weight = "score.weight";

// Parameters and activations are f32, and only the products are in the back end's precision.
struct Training {
  bool tuned = false;
  bool is_frozen = false;  // a reference model
  LoraOptions lora;
  std::uint64_t seed = 0;
};

// Which back end a model's layers run on.
struct Backend {
  Precision precision = Precision::f32;
  Device device = Device::cpu;
  ConvertedCache* converted = nullptr;  // set for tuned inference
  Workload workload = Workload::encoder;
  std::optional<Training> training;

  at::ScalarType product_type() const {
    return precision == Precision::bf16 ? at::kBFloat16 : at::kFloat;
  }
  at::Device torch_device() const { return device == Device::cuda ? at::kCUDA : at::kCPU; }
};

// Hands a checkpoint's tensors to the layers. It must outlive them.
class Weights {
 public:
  Weights(std::span<const std::filesystem::path> files, Backend backend,
          const std::optional<AdapterFiles>& adapter = {});
  // Weights in training, on a back end for inference, until their next update.
  Weights(const Weights& source, Backend backend);

  const Backend& backend() const { return backend_; }
  // For inference.
  bool tuned() const { return backend_.converted != nullptr; }
  bool is_training() const { return backend_.training.has_value(); }
  bool trains_tuned() const { return backend_.training && backend_.training->tuned; }
  bool has(const std::string& name) const { return stored_.contains(name); }
  // True if training changes the tensor itself.
  bool learns(const std::string& name) const;

  // Throws an Error if the tensor is missing or has another shape.
  const StoredTensor& stored(const std::string& name, at::IntArrayRef shape) const;
  // Its value now, in f32, with the change of any adapter.
  at::Tensor read(const std::string& name, at::IntArrayRef shape) const;
  // The same, without the change of an adapter that is being trained.
  at::Tensor without_lora(const std::string& name, at::IntArrayRef shape) const;
  // The same on the back end's device, in its activations' type. One name gives one tensor.
  at::Tensor parameter(const std::string& name, at::IntArrayRef shape);
  const NamedTensors& parameters() const { return parameters_; }
  // All of the checkpoint's weights, with its adapter merged in.
  NamedTensors merged(at::ScalarType type);

  // Lets `name` stand for the tensor `other`.
  void tie(const std::string& name, const std::string& other) { ties_[name] = other; }
  // A linear layer calls this for its weight. The other throws an Error if the adapter has more.
  void adapt(const std::string& name, at::IntArrayRef shape);
  void require_adapter_used() const;

  // Null unless an adapter is being trained.
  Lora* lora() { return lora_ ? &*lora_ : nullptr; }
  // The tensors that training changes, under the names that transformers or PEFT saves.
  NamedTensors learned() const;
  // Layers make their copies of the weights again once this has changed.
  std::int64_t updates() const { return updates_; }
  void count_update() { ++updates_; }

 private:
  std::string untied(const std::string& name) const;
  at::Tensor first_value(const std::string& name, at::IntArrayRef shape) const;

  std::filesystem::path folder_;
  Backend backend_;
  std::map<std::string, StoredTensor> stored_;
  std::map<std::string, std::string> ties_;
  std::optional<Adapter> adapter_;
  std::optional<Lora> lora_;
  const Weights* source_ = nullptr;
  NamedTensors parameters_;
  std::int64_t updates_ = 0;
};

}  // namespace assay
