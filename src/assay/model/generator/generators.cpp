#include "assay/model/generator/generators.h"

#include "assay/base/log.h"
#include "assay/model/generator/local_generator.h"
#include "assay/model/generator/remote_generator.h"

namespace assay {

Generators::Generators(ModelOptions local, RemoteOptions remote)
    : local_(local), remote_(std::move(remote)), workers_(remote_.in_flight) {}

Generator& Generators::get(const std::string& model) {
  if (loaded_.contains(model)) return *loaded_.at(model);
  std::unique_ptr<Generator> generator;
  if (!model.starts_with("openai:")) {
    generator = std::make_unique<LocalGenerator>(model, local_);
  } else if (local_.hub.offline) {
    throw Error("{} is a remote model, which --offline forbids; leave out one of them", model);
  } else {
    generator = std::make_unique<RemoteGenerator>(model, remote_, workers_);
  }
  return *(loaded_[model] = std::move(generator));
}

std::vector<std::string> Generators::usage() const {
  std::vector<std::string> lines;
  for (const auto& [name, generator] : loaded_) {
    const Usage used = generator->usage();
    lines.push_back(
        fmt::format("{}: {}{}, {} prompt tokens, {} generated", name, count_of(used.calls, "call"),
                    used.cached > 0 ? fmt::format(" and {} from the cache", used.cached) : "",
                    used.prompt_tokens, used.generated_tokens));
  }
  return lines;
}

}  // namespace assay
