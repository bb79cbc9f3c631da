#pragma once

#include "assay/tensor/nn/compute_options.h"
#include "support/fixtures.h"

namespace assay::test {

inline constexpr std::array tiny_decoders = {"llama", "qwen2", "qwen3"};
inline constexpr const char* real_decoder = "HuggingFaceTB/SmolLM2-135M-Instruct";

inline std::filesystem::path tiny_decoder(const std::string& name) {
  return source_folder / "tests/fixtures/decoders" / name;
}

inline Checkpoint checkpoint_of(const std::string& name) {
  Checkpoint checkpoint{Config(tiny_decoder(name) / "config.json")};
  for (const auto& file : std::filesystem::directory_iterator(tiny_decoder(name))) {
    if (file.path().extension() == ".safetensors") checkpoint.weights.push_back(file);
  }
  return checkpoint;
}

}  // namespace assay::test
