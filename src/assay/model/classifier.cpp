#include "assay/model/classifier.h"

#include <map>
#include <utility>

#include "assay/base/error.h"
#include "assay/model/typical_pairs.h"

namespace assay {
namespace {

std::vector<Tokens> typical_inputs(const InputLayout& layout) {
  std::vector<Tokens> inputs;
  for (const TextPair& pair : typical_pairs()) {
    inputs.push_back(layout.encode(pair.first, pair.second));
  }
  return inputs;
}

}  // namespace

Classifier::Classifier(const ModelSource& source, std::string_view pattern)
    : tokenizer_(source.tokenizer_file()),
      layout_(tokenizer_, pattern),
      network_(source.checkpoint(), source.compute, typical_inputs(layout_)) {
  constexpr std::size_t least_room = 16;
  if (layout_.overhead() + least_room > network_.max_tokens())
    throw Error("{} reads {} tokens, and its input layout leaves no room for text; shorten that",
                source.name, network_.max_tokens());
}

std::size_t Classifier::room() const { return network_.max_tokens() - layout_.overhead(); }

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
    sequences[i] = layout_.encode(firsts[i]->first, firsts[i]->second);
  });
  const auto rows = network_.outputs(sequences);
  std::vector<std::vector<float>> results;
  results.reserve(pairs.size());
  for (const std::size_t index : sequence_of) results.push_back(rows[index]);
  return results;
}

}  // namespace assay
