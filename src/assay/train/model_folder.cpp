#include "assay/train/model_folder.h"

#include "assay/base/files.h"
#include "assay/io/json_file.h"
#include "assay/model/hub/names.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

constexpr const char* adapter_config = "adapter_config.json";

std::string pretty(const Json& json) { return json.dump(2) + "\n"; }

ModelTexts tokenizer_texts(const DecoderSource& source) {
  ModelTexts texts;
  for (const char* name : {"tokenizer.json", "tokenizer_config.json", "special_tokens_map.json",
                           "chat_template.jinja"}) {
    if (const auto file = source.tokenizer_files().find(name)) texts[name] = read_file(*file);
  }
  return texts;
}

void set_labels(Json& config, const std::vector<std::string>& labels) {
  config["id2label"] = config["label2id"] = Json::object();
  for (std::size_t i = 0; i < labels.size(); ++i) {
    config["id2label"][std::to_string(i)] = labels[i];
    config["label2id"][labels[i]] = i;
  }
}

Json config_for(const ModelSource& base, const CheckerEntry& entry, bool scores,
                Precision precision) {
  Json config = read_json_file(base.config.path());
  for (const char* stale : {"_name_or_path", "transformers.js_config"}) config.erase(stale);
  config["dtype"] = precision == Precision::bf16 ? "bfloat16" : "float32";
  if (config.contains("torch_dtype")) config["torch_dtype"] = config["dtype"];
  if (!entry.labels.empty()) set_labels(config, entry.labels);
  if (!entry.input.empty()) config[input_key] = entry.input;
  if (scores) {
    std::string family = base.config.text("model_type", "");
    family[0] -= 'a' - 'A';
    config["architectures"] = Json::array({family + "ForSequenceClassification"});
    set_labels(config, {"LABEL_0"});
  }
  return config;
}

// With every end token, or transformers might not stop at the one that was trained.
std::string generation_config(const DecoderSource& source, const std::vector<std::int64_t>& ends) {
  const auto file = source.base().files->find("generation_config.json");
  Json config = file ? read_json_file(*file) : Json::object();
  config["eos_token_id"] = ends;
  return pretty(config);
}

Json peft_config(const BaseModel& model, const TrainOptions& options, const Learner& learner) {
  const bool classifies = model.pairs || options.learner.objective == Objective::reward_model;
  const std::string& name = model.source.base().name;
  const std::optional<ModelId> id = fs::is_directory(name) ? std::nullopt : ModelId::parse(name);
  return {{"peft_type", "LORA"},
          {"task_type", classifies ? "SEQ_CLS" : "CAUSAL_LM"},
          {"base_model_name_or_path", id ? id->repo : fs::canonical(name).string()},
          {"revision", id && id->revision != "main" ? Json(id->revision) : Json()},
          {"r", options.learner.lora.rank},
          {"lora_alpha", options.learner.lora.alpha},
          {"lora_dropout", 0.0},
          {"bias", "none"},
          {"target_modules", learner.lora_layers()},
          {"modules_to_save", classifies ? Json::array({"classifier", "score"}) : Json()},
          {"inference_mode", true}};
}

void write_folder(const fs::path& folder, const ModelTexts& texts,
                  const std::function<void(const fs::path&)>& write_weights) {
  const fs::path partial = folder.string() + ".partial";
  std::error_code failure;
  fs::remove_all(partial, failure);
  try {
    for (const auto& [name, text] : texts) write_atomically(partial / name, text);
    write_weights(partial / (texts.contains(adapter_config) ? "adapter_model.safetensors"
                                                            : "model.safetensors"));
    fs::rename(partial, folder);
  } catch (...) {
    fs::remove_all(partial, failure);
    throw;
  }
}

}  // namespace

ModelTexts texts_for(const BaseModel& model, const TrainOptions& options, const Learner& learner) {
  ModelTexts texts = tokenizer_texts(model.source);
  const bool scores = options.learner.objective == Objective::reward_model;
  if (options.learner.lora.rank > 0) {
    texts[adapter_config] = pretty(peft_config(model, options, learner));
    return texts;
  }
  Json config = config_for(model.source.base(), model.pairs ? model.pairs->entry : CheckerEntry(),
                           scores, Precision::f32);
  for (const auto& [name, text] : options.prompts) config[prompts_key][name] = text;
  texts["config.json"] = pretty(config);
  if (model.chat && !scores)
    texts["generation_config.json"] = generation_config(model.source, model.chat->end_tokens);
  return texts;
}

void write_trained(const fs::path& folder, const ModelTexts& texts, const Learner& learner) {
  write_folder(folder, texts, [&](const fs::path& file) { learner.save_weights(file); });
}

void merge_adapter(std::string adapter, const Catalogue& catalogue, const HubOptions& hub,
                   Precision precision, const fs::path& folder) {
  if (fs::exists(folder) && !fs::is_empty(folder))
    throw Error("{} is not empty; give another --out", folder.string());
  if (fs::exists(fs::path(adapter) / "model" / adapter_config)) adapter += "/model";
  const DecoderSource source(adapter, {hub}, std::nullopt);
  const Checkpoint checkpoint =
      source.is_adapter() ? source.checkpoint() : Checkpoint{source.base().config};
  if (!checkpoint.adapter) throw Error("{} is a whole model; name a LoRA adapter", adapter);
  const bool is_decoding = is_decoder(checkpoint.config);
  const bool scores = is_decoding && checkpoint.adapter->config.text("task_type", "") == "SEQ_CLS";
  ModelTexts texts = tokenizer_texts(source);
  texts["config.json"] =
      pretty(config_for(source.base(), catalogue.entry_of(source.base().name), scores, precision));
  if (is_decoding && !scores) {
    texts["generation_config.json"] = generation_config(
        source, source.end_tokens(ChatTokenizer(adapter, source.tokenizer_files())));
  }
  write_folder(folder.has_filename() ? folder : folder.parent_path(), texts,
               [&](const fs::path& file) { save_merged(checkpoint, precision, file); });
}

}  // namespace assay
