#include "assay/train/base_model.h"

#include <algorithm>

#include "assay/base/files.h"
#include "assay/base/hash.h"

namespace assay {
namespace {

std::optional<DecoderHead> head_for(Objective objective) {
  if (objective == Objective::classifier) return std::nullopt;
  return objective == Objective::reward_model ? DecoderHead::score : DecoderHead::tokens;
}

std::string local_model(const std::string& model) {
  if (!model.starts_with("openai:")) return model;
  throw Error("{} is behind a server; give a folder or a Hugging Face id to train", model);
}

std::size_t window_of_encoder(const ModelSource& source) {
  constexpr std::int64_t widest = 512;
  const std::string type = source.config.text("model_type", "");
  if (!type.ends_with("bert") && !type.ends_with("roberta") && type != "deberta-v2") {
    throw Error("{} is a {} model; choose a checker that is a BERT, a RoBERTa or a DeBERTa",
                source.name, type);
  }
  const std::int64_t unused =
      type.ends_with("roberta") ? source.config.integer("pad_token_id", 1) + 1 : 0;
  return std::min(source.config.size("max_position_embeddings") - unused, widest);
}

std::uint64_t hash_of_file(const std::filesystem::path& path, std::uint64_t hash) {
  constexpr std::size_t block_bytes = 1 << 20;
  const MappedFile file(path);
  std::string block;
  for (std::size_t at = 0; at < file.bytes().size(); at += block_bytes) {
    const std::string_view part = file.bytes().substr(at, block_bytes);
    block.resize(part.size());
    file.copy(part, block.data());
    hash = hash64(block, hash);
  }
  return hash;
}

}  // namespace

BaseModel::Pairs::Pairs(const ModelSource& source, CheckerEntry described)
    : entry(std::move(described)),
      labels(source.config, entry.labels),
      tokenizer(source.tokenizer_file()),
      layout(tokenizer, input_of(source.config, entry)) {}

BaseModel::BaseModel(const TrainOptions& options)
    : source(local_model(options.model), {options.hub, options.learner.compute},
             head_for(options.learner.objective)) {
  if (source.is_adapter() && options.learner.lora.rank > 0) {
    throw Error("{0} is an adapter already; run `assay train merge {0}`, and train the result",
                options.model);
  }
  std::size_t window = 0;
  if (const auto head = head_for(options.learner.objective)) {
    window = DecoderConfig::read(config(), *head).rope.window();
    chat = std::make_unique<Chat>(ChatTokenizer(options.model, source.tokenizer_files()));
    chat->end_tokens = source.end_tokens(chat->tokenizer);
    if (chat->end_tokens.empty()) config().refuse("eos_token_id");
  } else {
    window = window_of_encoder(source.base());
    pairs = std::make_unique<Pairs>(source.base(),
                                    Catalogue(options.checkers).entry_of(source.base().name));
  }
  if (options.reading.max_length > window)
    throw Error("{} reads {} tokens; give a --max-length within that", options.model, window);
  max_length = options.reading.max_length > 0 ? options.reading.max_length : window;
}

std::string fingerprint_of(const BaseModel& model) {
  const Checkpoint checkpoint = model.source.checkpoint();
  std::vector<std::filesystem::path> files = checkpoint.files();
  for (const char* name : {"tokenizer.json", "tokenizer_config.json", "chat_template.jinja"}) {
    if (const auto file = model.source.tokenizer_files().find(name)) files.push_back(*file);
  }
  std::uint64_t hash = hash64(checkpoint.config.dump());
  for (const std::filesystem::path& file : files) hash = hash_of_file(file, hash);
  return fmt::format("{:016x}", hash);
}

}  // namespace assay
