#include "assay/model/embedder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/io/lenient_json.h"
#include "assay/model/typical_pairs.h"
#include "assay/model/windows.h"
#include "assay/text/pattern.h"

namespace assay {
namespace {

// Null if the model has no such file.
Json json_in(const ModelSource& source, const std::string& name) {
  const auto path = source.files->find(name);
  if (!path) return nullptr;
  Json json = Json::parse(read_file(*path), nullptr, /*allow_exceptions=*/false);
  if (json.is_structured()) return json;
  throw Error("{} is not JSON; delete it and download the model again", path->string());
}

[[noreturn]] void refuse(const ModelSource& source, std::string_view part) {
  throw Error("{} needs {}, which assay cannot run; choose another embedding model", source.name,
              part);
}

Head head_of(const ModelSource& source) {
  for (const Json& module : json_in(source, "modules.json")) {
    if (module.dump().find("Dense") != std::string::npos)
      refuse(source, "a layer after its pooling");
  }
  const Json pooling = json_in(source, "1_Pooling/config.json");
  if (!pooling.is_object()) return Head::mean_state;
  const Json mode = pooling.value("pooling_mode", Json());
  if (mode == "mean" || pooling.value("pooling_mode_mean_tokens", Json()) == true)
    return Head::mean_state;
  if (mode == "cls" || pooling.value("pooling_mode_cls_token", Json()) == true)
    return Head::first_state;
  refuse(source, "a pooling other than the mean or the first token");
}

std::vector<Tokens> typical_inputs(const Tokenizer& tokenizer, const std::string& query_prefix,
                                   const std::string& passage_prefix) {
  std::vector<Tokens> inputs;
  for (const TextPair& pair : typical_pairs()) {
    inputs.push_back(tokenizer.encode_one(passage_prefix + pair.first));
    inputs.push_back(tokenizer.encode_one(query_prefix + pair.second));
  }
  return inputs;
}

void normalise(std::vector<float>& vector) {
  const float length =
      std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F));
  if (!std::isfinite(length))
    throw Error("the model's output is not a number; download its weights again");
  for (float& value : vector) value /= std::max(length, std::numeric_limits<float>::min());
}

}  // namespace

Embedder::Settings Embedder::settings_of(const ModelSource& source) {
  Settings settings{.head = head_of(source),
                    .most_tokens = std::numeric_limits<std::size_t>::max()};
  require_runnable(source.config, source.compute, settings.head);
  const Json limits = json_in(source, "sentence_bert_config.json");
  if (limits.contains("max_seq_length") && limits["max_seq_length"].is_number_unsigned()) {
    settings.most_tokens = limits["max_seq_length"];
  }
  // The E5 models were trained with these, and only their cards say so.
  static const Pattern e5(R"((?<![a-z\d])e5-(?:small|base|large))");
  if (e5.occurs_in(source.name + " " + source.config.text("_name_or_path", ""))) {
    settings.query_prefix = "query: ";
    settings.passage_prefix = "passage: ";
  }
  const Json usage = json_in(source, "config_sentence_transformers.json");
  const Json prompts = usage.contains("prompts") ? usage["prompts"] : Json::object();
  for (const auto& [name, prompt] : prompts.items()) {
    if (!prompt.is_string() || prompt.get_ref<const std::string&>().empty()) continue;
    if (name == "query") settings.query_prefix = prompt;
    if (name == "passage" || name == "document") settings.passage_prefix = prompt;
  }
  return settings;
}

Embedder::Embedder(const ModelSource& source)
    : settings_(settings_of(source)),
      tokenizer_(source.tokenizer_file()),
      network_(source.checkpoint(), source.compute,
               typical_inputs(tokenizer_, settings_.query_prefix, settings_.passage_prefix),
               settings_.head) {}

std::vector<std::vector<float>> Embedder::embed(std::span<const std::string> texts,
                                                Role role) const {
  const std::string& prefix =
      role == Role::query ? settings_.query_prefix : settings_.passage_prefix;
  const std::size_t window = std::min(settings_.most_tokens, network_.max_tokens());
  const std::size_t room =
      window - std::min(tokenizer_.encode_one(prefix).ids.size() + 1, window / 2);
  std::vector<std::vector<Tokens>> parts(texts.size());
  parallel_tasks(std::ssize(texts), [&](std::int64_t i) {
    parts[i] = {tokenizer_.encode_one(prefix + texts[i])};
    if (parts[i][0].ids.size() <= window) return;
    parts[i].clear();
    for (const Span piece : pieces_within(tokenizer_, texts[i], room)) {
      parts[i].push_back(tokenizer_.encode_one(prefix + std::string(piece.of(texts[i]))));
    }
  });
  std::vector<Tokens> sequences;
  for (const auto& own : parts) sequences.insert(sequences.end(), own.begin(), own.end());

  const auto rows = network_.outputs(sequences);
  std::vector<std::vector<float>> vectors;
  auto row = rows.begin();
  for (const auto& own : parts) {
    std::vector<float>& sum = vectors.emplace_back(row->size());
    for (std::size_t i = 0; i < own.size(); ++i)
      std::ranges::transform(sum, *row++, sum.begin(), std::plus());
    normalise(sum);
  }
  return vectors;
}

}  // namespace assay
