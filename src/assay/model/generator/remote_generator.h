#pragma once

#include "assay/async/together.h"
#include "assay/async/workers.h"
#include "assay/io/reply_cache.h"
#include "assay/model/generator/chat_client.h"
#include "assay/model/generator/generator.h"

namespace assay {

// A model behind an OpenAI-compatible server.
class RemoteGenerator : public Generator {
 public:
  // `model` is "openai:NAME". The workers, which must outlive it, limit the requests in flight.
  RemoteGenerator(const std::string& model, const RemoteOptions& options, Workers& workers);

  const std::string& name() const override { return name_; }
  // One request for each sample, since not every server takes `n`.
  Task<std::vector<Reply>> generate(GenerateRequest request) override;
  Task<Choice> choose(ChoiceRequest request) override;
  Usage usage() const override { return usage_; }

 private:
  Task<std::vector<Reply>> generate_with(GenerateRequest request, Json fields);
  Task<Reply> fetch(Json body, std::string key, const GenerateRequest& request);
  void count(const Json& completion, const GenerateRequest& request);

  std::string name_;
  ChatClient client_;
  Workers* workers_;
  ReplyCache cache_;
  SharedWork<Reply> in_flight_;
  Usage usage_;
  bool warned_of_cuts_ = false;
};

}  // namespace assay
