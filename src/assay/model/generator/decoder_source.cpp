#include "assay/model/generator/decoder_source.h"

#include "assay/base/error.h"
#include "assay/io/json_file.h"

namespace assay {
namespace {

std::optional<Config> config_in(ModelFiles& files, const std::string& name) {
  const auto path = files.find(name);
  return path ? std::optional(Config(*path)) : std::nullopt;
}

}  // namespace

DecoderSource::DecoderSource(const std::string& model, const ModelOptions& options,
                             std::optional<DecoderHead> head)
    : base_(ModelSource::read(model, options.hub, options.compute)) {
  if (head) DecoderConfig::read(base_.config, *head);
  require_device(options.compute);
}

ModelFiles& DecoderSource::tokenizer_files() const {
  const auto& adapter = base_.adapter;
  return adapter && adapter->files->find("tokenizer.json") ? *adapter->files : *base_.files;
}

std::vector<std::int64_t> DecoderSource::end_tokens(const ChatTokenizer& tokenizer) const {
  const auto generation = config_in(*base_.files, "generation_config.json");
  auto ids = (generation && generation->has("eos_token_id") ? *generation : base_.config)
                 .integers("eos_token_id");
  if (const auto id =
          tokenizer.id_of_special(tokenizer.chat_template().special_token("eos_token"))) {
    std::erase(ids, *id);
    ids.insert(ids.begin(), *id);
  }
  return ids;
}

bool is_generator(const std::string& model, const HubOptions& hub) {
  if (model.starts_with("openai:")) return true;
  const auto files = open_model(model, hub);
  if (const auto config = config_in(*files, "config.json")) return is_decoder(*config);
  const auto adapter = config_in(*files, "adapter_config.json");
  return adapter && adapter->text("task_type", "") != "SEQ_CLS";
}

std::map<std::string, std::string> own_prompts_of(const std::string& model, const HubOptions& hub) {
  if (model.starts_with("openai:")) return {};
  const std::filesystem::path path = DecoderSource(model, {hub}).base().config.path();
  try {
    return read_json_file(path).value(prompts_key, std::map<std::string, std::string>());
  } catch (const Json::type_error&) {
    throw Error(R"({}: "{}" is not a text for each name; mend or remove it)", path.string(),
                prompts_key);
  }
}

bool is_reward_decoder(const std::string& model, const HubOptions& hub) {
  const ModelSource source = ModelSource::read(model, hub, {});
  return is_scoring_decoder(source.config) || (source.adapter && is_decoder(source.config));
}

}  // namespace assay
