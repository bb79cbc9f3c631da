#pragma once

#include "assay/model/model_source.h"

namespace assay {

// A decoder, or a PEFT adapter with its base, whose config has been read and accepted. Its large
// files may not be here yet.
class DecoderSource {
 public:
  // `model` is a folder or a Hugging Face id.
  DecoderSource(const std::string& model, const ModelOptions& options);

  // The adapter's files if it has a tokenizer of its own, else the base's.
  ModelFiles& tokenizer_files() const;
  // From generation_config.json and config.json.
  std::vector<std::int64_t> end_tokens() const;
  // Downloads the weights.
  Checkpoint checkpoint() const;

 private:
  std::string name_;
  std::unique_ptr<ModelFiles> own_;
  std::optional<Config> adapter_;
  ModelSource base_;
};

// True for "openai:NAME", a decoder or an adapter, and false for a classifier.
bool is_generator(const std::string& model, const HubOptions& hub);

}  // namespace assay
