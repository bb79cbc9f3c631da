#include "assay/evidence/index/embedding.h"

#include <numeric>
#include <utility>

#include "assay/base/error.h"

namespace assay {
namespace {

constexpr std::size_t batch_texts = 256;
// One model agrees with itself better than this, across precisions and CPUs.
constexpr float least_similarity = 0.97F;

}  // namespace

std::unique_ptr<Embedder> load_embedder(const IndexFolder& folder, Manifest& manifest,
                                        const ModelOptions& options) {
  auto embedder = std::make_unique<Embedder>(
      ModelSource::open(manifest.embedder, options.hub, options.compute));
  const std::string sample = "The river froze in 1963, and the ferry did not run until spring.";
  const std::vector<float> vector = embedder->embed({&sample, 1}, Embedder::Role::passage).front();
  std::vector<float>& recorded = manifest.sample_vector;
  if (recorded.empty()) recorded = vector;
  if (recorded.size() != vector.size() ||
      std::inner_product(vector.begin(), vector.end(), recorded.begin(), 0.0F) < least_similarity) {
    throw Error(
        "{} is no longer the model that {} was built with; restore it, or build a new index",
        manifest.embedder, folder.path().string());
  }
  return embedder;
}

EmbeddingQueue::EmbeddingQueue(const IndexFolder& folder, Manifest& manifest,
                               const ModelOptions& options)
    : folder_(&folder), manifest_(&manifest), options_(options) {
  if (manifest.sample_vector.empty()) embedder();
  vectors_ = std::make_unique<VectorWriter>(folder.vectors(manifest.embedder),
                                            manifest.sample_vector.size());
}

const Embedder& EmbeddingQueue::embedder() {
  if (!embedder_) embedder_ = load_embedder(*folder_, *manifest_, options_);
  return *embedder_;
}

void EmbeddingQueue::add(std::uint64_t content, std::string text) {
  if (has(content)) return;
  waiting_.emplace(content, std::move(text));
  if (waiting_.size() == batch_texts) embed_waiting();
}

void EmbeddingQueue::embed_waiting() {
  if (waiting_.empty()) return;
  std::vector<std::uint64_t> ids;
  std::vector<std::string> texts;
  for (auto& [id, text] : std::exchange(waiting_, {})) {
    ids.push_back(id);
    texts.push_back(std::move(text));
  }
  vectors_->add(ids, embedder().embed(texts, Embedder::Role::passage));
  embedded_ += ids.size();
}

void EmbeddingQueue::finish() {
  embed_waiting();
  vectors_->save();
}

}  // namespace assay
