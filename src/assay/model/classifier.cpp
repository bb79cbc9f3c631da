#include "assay/model/classifier.h"

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/model/typical_pairs.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

fs::path tokenizer_file(const ClassifierSource& source) {
  if (auto file = source.files->find("tokenizer.json")) return *file;
  throw Error(
      "{} has no tokenizer.json; load its tokenizer in transformers and call save_pretrained() on "
      "a folder that holds the model",
      source.name);
}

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

std::vector<fs::path> weight_files(const ClassifierSource& source) {
  if (auto file = source.files->find("model.safetensors")) return {*file};
  const auto index = source.files->find("model.safetensors.index.json");
  if (!index) {
    throw Error(
        "{} has no model.safetensors; load the model in transformers and call save_pretrained() to "
        "write one",
        source.name);
  }
  std::vector<fs::path> files;
  for (const std::string& name : shard_names(*index)) {
    auto file = source.files->find(name);
    if (!file)
      throw Error("{} lacks its weight file {}; download the model again", source.name, name);
    files.push_back(*file);
  }
  return files;
}

std::vector<Tokens> typical_inputs(const Tokenizer& tokenizer) {
  std::vector<Tokens> inputs;
  for (const TextPair& pair : typical_pairs()) {
    inputs.push_back(tokenizer.encode_pair(pair.first, pair.second));
  }
  return inputs;
}

}  // namespace

ClassifierSource ClassifierSource::open(const std::string& model, const HubOptions& hub,
                                        const ComputeOptions& compute) {
  auto files = open_model(model, hub);
  const auto path = files->find("config.json");
  if (!path) throw Error("{} has no config.json; name a model that transformers has saved", model);
  Config config(*path);
  require_runnable(config, compute);
  return {model, std::move(files), std::move(config), compute};
}

Classifier::Classifier(const ClassifierSource& source)
    : tokenizer_(tokenizer_file(source)),
      network_(source.config, weight_files(source), source.compute, typical_inputs(tokenizer_)) {}

std::size_t Classifier::room() const {
  return network_.max_tokens() - tokenizer_.encode_pair("", "").ids.size();
}

std::vector<std::vector<float>> Classifier::logits(std::span<const TextPair> pairs) const {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> distinct;
  std::vector<Tokens> sequences;
  std::vector<std::size_t> sequence_of;
  for (const TextPair& pair : pairs) {
    const auto [entry, is_new] = distinct.try_emplace({pair.first, pair.second}, sequences.size());
    if (is_new) sequences.push_back(tokenizer_.encode_pair(pair.first, pair.second));
    sequence_of.push_back(entry->second);
  }
  const auto rows = network_.logits(sequences);
  std::vector<std::vector<float>> results;
  results.reserve(pairs.size());
  for (const std::size_t index : sequence_of) results.push_back(rows[index]);
  return results;
}

}  // namespace assay
