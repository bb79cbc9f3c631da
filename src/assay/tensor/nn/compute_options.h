// How a model is loaded. This header is free of LibTorch.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "assay/tensor/kernels/compute.h"
#include "assay/tensor/nn/config.h"

namespace assay {

struct ComputeOptions {
  std::optional<Precision> precision;  // default: int8 on a CPU, f32 on a GPU
  Device device = Device::cpu;
  bool plain = false;  // a CPU too runs the back end of a GPU, which is how that is tested

  bool is_plain() const { return plain || device == Device::cuda; }
};

struct LoraOptions {
  std::int64_t rank = 0;  // 0 trains every weight
  double alpha = 0;
  std::vector<std::string> targets;  // such as "q_proj"; none for every linear layer of the blocks
};

struct AdapterFiles {
  Config config;
  std::filesystem::path weights;
};

struct Checkpoint {
  Config config;
  std::vector<std::filesystem::path> weights;
  std::optional<AdapterFiles> adapter;

  // The weights, and last the adapter's.
  std::vector<std::filesystem::path> files() const {
    std::vector<std::filesystem::path> all = weights;
    if (adapter) all.push_back(adapter->weights);
    return all;
  }
};

// Throws an Error if this machine cannot compute that way.
void require_device(const ComputeOptions& options);
// The one that is asked for, or the nearest that this machine has.
Precision precision_for(const ComputeOptions& options);

}  // namespace assay
