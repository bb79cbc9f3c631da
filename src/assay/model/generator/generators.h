#pragma once

#include <map>

#include "assay/async/workers.h"
#include "assay/model/generator/chat_client.h"
#include "assay/model/generator/generator.h"
#include "assay/model/model_source.h"

namespace assay {

// The language models of a run. One that has several roles is loaded once.
class Generators {
 public:
  explicit Generators(ModelOptions local = {}, RemoteOptions remote = {});

  // `model` is "openai:NAME", a folder or a Hugging Face id.
  Generator& get(const std::string& model);
  bool empty() const { return loaded_.empty(); }

  // A line for each model: its calls and tokens.
  std::vector<std::string> usage() const;

 private:
  ModelOptions local_;
  RemoteOptions remote_;
  Workers workers_;
  std::map<std::string, std::unique_ptr<Generator>> loaded_;
};

}  // namespace assay
