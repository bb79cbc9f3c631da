#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "assay/model/hub/hub.h"
#include "assay/tensor/nn/sequence_model.h"

namespace assay {

// How every model of a run is fetched and computed.
struct ModelOptions {
  HubOptions hub;
  ComputeOptions compute;
};

std::filesystem::path tokenizer_file_of(const std::string& model, ModelFiles& files);

// A model whose config has been read and accepted. Its large files may not be here yet. For a PEFT
// adapter, all but `adapter` is its base model's.
struct ModelSource {
  struct Adapter {
    std::string name;
    std::unique_ptr<ModelFiles> files;
    Config config;
  };

  // `model` is a folder or a Hugging Face id.
  static ModelSource open(const std::string& model, const HubOptions& hub,
                          const ComputeOptions& compute);

  // The same, whatever its architecture.
  static ModelSource read(const std::string& model, const HubOptions& hub,
                          const ComputeOptions& compute);

  // These download what is not here, and throw an Error if the model lacks it.
  std::filesystem::path tokenizer_file() const {
    return tokenizer_file_of(name, base_files ? *base_files : *files);
  }
  Checkpoint checkpoint() const;

  std::string name;
  std::unique_ptr<ModelFiles> files;
  Config config;
  ComputeOptions compute;
  std::unique_ptr<ModelFiles> base_files;  // if another model has its tokenizer
  std::optional<Adapter> adapter;
};

}  // namespace assay
