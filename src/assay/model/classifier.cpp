#include "assay/model/classifier.h"

#include <map>
#include <utility>

#include "assay/model/typical_pairs.h"

namespace assay {
namespace {

std::vector<Tokens> typical_inputs(const Tokenizer& tokenizer) {
  std::vector<Tokens> inputs;
  for (const TextPair& pair : typical_pairs()) {
    inputs.push_back(tokenizer.encode_pair(pair.first, pair.second));
  }
  return inputs;
}

}  // namespace

Classifier::Classifier(const ModelSource& source)
    : tokenizer_(source.tokenizer_file()),
      network_(source.config, source.weight_files(), source.compute, typical_inputs(tokenizer_)) {}

std::size_t Classifier::room() const {
  return network_.max_tokens() - tokenizer_.encode_pair("", "").ids.size();
}

std::vector<std::vector<float>> Classifier::logits(std::span<const TextPair> pairs) const {
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> distinct;
  std::vector<const TextPair*> firsts;
  std::vector<std::size_t> sequence_of;
  for (const TextPair& pair : pairs) {
    const auto [entry, is_new] = distinct.try_emplace({pair.first, pair.second}, firsts.size());
    if (is_new) firsts.push_back(&pair);
    sequence_of.push_back(entry->second);
  }
  std::vector<Tokens> sequences(firsts.size());
  parallel_tasks(std::ssize(firsts), [&](std::int64_t i) {
    sequences[i] = tokenizer_.encode_pair(firsts[i]->first, firsts[i]->second);
  });
  const auto rows = network_.outputs(sequences);
  std::vector<std::vector<float>> results;
  results.reserve(pairs.size());
  for (const std::size_t index : sequence_of) results.push_back(rows[index]);
  return results;
}

}  // namespace assay
