#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "assay/tensor/kernels/compute.h"
#include "assay/tensor/nn/adapter.h"
#include "assay/tensor/nn/converted_cache.h"
#include "assay/tensor/nn/safetensors.h"

namespace assay {

// Which back end a model's layers run on.
struct Backend {
  Precision precision = Precision::f32;
  Device device = Device::cpu;
  ConvertedCache* converted = nullptr;  // set for the tuned back end, and null for the plain one
  bool trainable = false;               // plain only: parameters get gradients
  Workload workload = Workload::encoder;
};

// Hands a checkpoint's tensors to the layers. It must outlive them.
class Weights {
 public:
  Weights(std::span<const std::filesystem::path> files, Backend backend,
          const std::optional<AdapterFiles>& adapter = {});

  const Backend& backend() const { return backend_; }
  bool tuned() const { return backend_.converted != nullptr; }
  bool has(const std::string& name) const { return stored_.contains(name); }

  // Throws an Error if the tensor is missing or has another shape.
  const StoredTensor& stored(const std::string& name, at::IntArrayRef shape) const;
  // A copy in f32 on the CPU, with the adapter's change.
  at::Tensor read(const std::string& name, at::IntArrayRef shape) const;
  // The same on the back end's device, in its activations' type. One name gives one tensor.
  at::Tensor parameter(const std::string& name, at::IntArrayRef shape);
  const NamedTensors& parameters() const { return parameters_; }

  // Lets `name` stand for the tensor `other`.
  void tie(const std::string& name, const std::string& other) { ties_[name] = other; }
  // A linear layer calls this for its weight. The other throws an Error if the adapter has more.
  void adapt(const std::string& name, at::IntArrayRef shape);
  void require_adapter_used() const;

 private:
  std::filesystem::path folder_;
  Backend backend_;
  std::map<std::string, StoredTensor> stored_;
  std::map<std::string, std::string> ties_;
  std::optional<Adapter> adapter_;
  NamedTensors parameters_;
};

}  // namespace assay
