#pragma once

#include <set>

#include "assay/model/generator/chat_tokenizer.h"
#include "assay/model/generator/decoder_source.h"
#include "assay/tensor/rollout/engine.h"

namespace assay {

// A decoder on this machine. Its steps run whenever the loop has nothing else to do.
class LocalGenerator : public Generator {
 public:
  LocalGenerator(const std::string& model, const ModelOptions& options);

  const std::string& name() const override { return name_; }
  Task<std::vector<Reply>> generate(GenerateRequest request) override;
  // Each label is scored whole, in lower and upper case, with and without a leading space.
  Task<Choice> choose(ChoiceRequest request) override;
  Usage usage() const override { return usage_; }

  // The text that int8 is fitted to.
  static std::vector<std::int64_t> typical_text(const ChatTokenizer& tokenizer);

 private:
  LocalGenerator(std::string name, const DecoderSource& source, const ComputeOptions& compute);

  std::size_t room_after(const std::vector<std::int64_t>& prompt, std::size_t least) const;
  Task<std::vector<Rollout>> roll_out(RolloutRequest request);
  Detached run_engine();
  Reply reply_of(Rollout rollout, const GenerateRequest& request) const;

  std::string name_;
  ChatTokenizer tokenizer_;
  std::vector<std::int64_t> end_tokens_;
  LanguageModel model_;
  RolloutEngine engine_;
  std::set<WaitList*> waiting_;
  bool is_running_ = false;
  std::optional<std::string> breakdown_;
  Usage usage_;
};

}  // namespace assay
