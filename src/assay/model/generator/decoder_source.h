#pragma once

#include "assay/model/generator/chat_tokenizer.h"
#include "assay/model/model_source.h"
#include "assay/tensor/nn/decoder_config.h"

namespace assay {

// A decoder, or a PEFT adapter with its base, whose config has been read and accepted. Its large
// files may not be here yet.
class DecoderSource {
 public:
  // `model` is a folder or a Hugging Face id. Without a head, the architecture is not looked at.
  DecoderSource(const std::string& model, const ModelOptions& options,
                std::optional<DecoderHead> head = DecoderHead::tokens);

  // The adapter's files if it has a tokenizer of its own, else the base's.
  ModelFiles& tokenizer_files() const;
  const ModelSource& base() const { return base_; }
  bool is_adapter() const { return base_.adapter.has_value(); }
  // The tokenizer's own, and then those of generation_config.json or config.json.
  std::vector<std::int64_t> end_tokens(const ChatTokenizer& tokenizer) const;
  // Downloads the weights.
  Checkpoint checkpoint() const { return base_.checkpoint(); }

 private:
  ModelSource base_;
};

// True for "openai:NAME", a decoder or an adapter, and false for a classifier.
bool is_generator(const std::string& model, const HubOptions& hub);
// Where a config keeps the prompts that its model was trained on, by their names.
inline constexpr const char* prompts_key = "assay_prompts";
std::map<std::string, std::string> own_prompts_of(const std::string& model, const HubOptions& hub);

// True for a decoder, or an adapter of one, that gives a text one number.
bool is_reward_decoder(const std::string& model, const HubOptions& hub);

}  // namespace assay
