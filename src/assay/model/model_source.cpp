#include "assay/model/model_source.h"

#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/files.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

std::set<std::string> shard_names(const fs::path& index) {
  const auto contents =
      nlohmann::json::parse(read_file(index), nullptr, /*allow_exceptions=*/false);
  std::set<std::string> names;
  if (contents.contains("weight_map")) {
    for (const auto& name : contents.at("weight_map")) {
      if (name.is_string()) names.insert(name.get<std::string>());
    }
  }
  if (names.empty()) {
    throw Error("{} lists no weight files; delete it and download the model again", index.string());
  }
  return names;
}

std::vector<fs::path> weight_files_of(const std::string& name, ModelFiles& files) {
  for (const std::string whole : {"model.safetensors", "pytorch_model.bin"}) {
    if (auto file = files.find(whole)) return {*file};
    const auto index = files.find(whole + ".index.json");
    if (!index) continue;
    std::vector<fs::path> shards;
    for (const std::string& shard : shard_names(*index)) {
      auto file = files.find(shard);
      if (!file) throw Error("{} lacks its weight file {}; download the model again", name, shard);
      shards.push_back(*file);
    }
    return shards;
  }
  throw Error(
      "{} has no model.safetensors and no pytorch_model.bin; load the model in transformers and "
      "call save_pretrained() to write one",
      name);
}

ModelSource read_whole(const std::string& model, std::unique_ptr<ModelFiles> files,
                       const ComputeOptions& compute) {
  const auto path = files->find("config.json");
  if (!path && files->find("adapter_config.json"))
    throw Error("{0} is only an adapter; make a whole model with `assay train merge {0}`", model);
  if (!path) throw Error("{} has no config.json; name a model that transformers has saved", model);
  return {model, std::move(files), Config(*path), compute};
}

ModelSource read_base(const Config& adapter, const HubOptions& hub, const ComputeOptions& compute) {
  std::string base = adapter.text("base_model_name_or_path", "");
  if (base.empty()) adapter.refuse("base_model_name_or_path");
  base = base_of_adapter(adapter.path(), base, adapter.text("revision", ""));
  try {
    return read_whole(base, open_model(base, hub), compute);
  } catch (const Error& error) {
    throw Error("{} names the base model of this adapter: {}", adapter.path().string(),
                error.what());
  }
}

}  // namespace

ModelSource ModelSource::open(const std::string& model, const HubOptions& hub,
                              const ComputeOptions& compute) {
  ModelSource source = read(model, hub, compute);
  require_runnable(source.config, compute);
  return source;
}

ModelSource ModelSource::read(const std::string& model, const HubOptions& hub,
                              const ComputeOptions& compute) {
  auto files = open_model(model, hub);
  // Asking the hub for a file that a model lacks takes a round trip.
  const bool may_adapt = fs::is_directory(model) || !files->find("config.json");
  const auto path = may_adapt ? files->find("adapter_config.json") : std::nullopt;
  if (!path) return read_whole(model, std::move(files), compute);
  const Config adapter(*path);
  ModelSource source = read_base(adapter, hub, compute);
  source.adapter.emplace(model, std::move(files), adapter);
  return source;
}

fs::path tokenizer_file_of(const std::string& model, ModelFiles& files) {
  if (auto file = files.find("tokenizer.json")) return *file;
  throw Error(
      "{} has no tokenizer.json; load its tokenizer in transformers and call save_pretrained() on "
      "a folder that holds the model",
      model);
}

Checkpoint ModelSource::checkpoint() const {
  Checkpoint checkpoint{config, weight_files_of(name, *files)};
  if (!adapter) return checkpoint;
  const auto weights = adapter->files->find("adapter_model.safetensors");
  if (!weights) {
    throw Error(
        "{} has no adapter_model.safetensors; load the adapter in PEFT and call save_pretrained() "
        "to write one",
        adapter->name);
  }
  checkpoint.adapter.emplace(adapter->config, *weights);
  return checkpoint;
}

}  // namespace assay
