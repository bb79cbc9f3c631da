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
};

struct AdapterFiles {
  Config config;
  std::filesystem::path weights;
};

struct Checkpoint {
  Config config;
  std::vector<std::filesystem::path> weights;
  std::optional<AdapterFiles> adapter;
};

// Throws an Error if this machine cannot compute that way.
void require_device(const ComputeOptions& options);

}  // namespace assay
