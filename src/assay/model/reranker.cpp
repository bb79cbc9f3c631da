#include "assay/model/reranker.h"

#include <algorithm>
#include <limits>

#include "assay/base/error.h"
#include "assay/model/windows.h"

namespace assay {
namespace {

Classifier with_one_output(const ModelSource& source) {
  if (const std::size_t outputs = source.config.labels().size(); outputs != 1) {
    throw Error("{} has {} outputs, and a reranker has one; choose one such as {}", source.name,
                outputs, default_reranker);
  }
  return Classifier(source);
}

}  // namespace

Reranker::Reranker(const ModelSource& source) : classifier_(with_one_output(source)) {}

std::vector<float> Reranker::scores(std::span<const TextPair> pairs) const {
  const Tokenizer& tokenizer = classifier_.tokenizer();
  const std::size_t room = classifier_.room();
  std::vector<std::vector<TextPair>> parts(pairs.size());
  parallel_tasks(std::ssize(pairs), [&](std::int64_t i) {
    const auto& [query, passage] = pairs[i];
    for (const Span span : pieces_within(tokenizer, query, room / 2)) {
      const std::string part(span.of(query));
      for (const auto window : windows_of(tokenizer, passage, room - tokenizer.count(part))) {
        parts[i].push_back({part, std::string(window)});
      }
    }
  });
  std::vector<TextPair> inputs;
  for (const auto& own : parts) inputs.insert(inputs.end(), own.begin(), own.end());

  const auto logits = classifier_.logits(inputs);
  std::vector<float> best(pairs.size(), std::numeric_limits<float>::lowest());
  auto row = logits.begin();
  for (std::size_t i = 0; i < pairs.size(); ++i) {
    for (std::size_t part = 0; part < parts[i].size(); ++part)
      best[i] = std::max(best[i], row++->front());
  }
  return best;
}

}  // namespace assay
