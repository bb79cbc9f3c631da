#include "assay/evidence/index/embedding.h"

#include <utility>

#include "assay/base/error.h"
#include "assay/base/hash.h"

namespace assay {
namespace {

constexpr std::size_t batch_texts = 256;

}  // namespace

std::unique_ptr<Embedder> load_embedder(const IndexFolder& folder, Manifest& manifest,
                                        const ModelOptions& options) {
  const ModelSource source = ModelSource::open(manifest.embedder, options.hub, options.compute);
  auto embedder = std::make_unique<Embedder>(source);
  std::uint64_t hash = 0;
  for (const auto& file : source.checkpoint().files())
    hash = hash64(MappedFile(file).bytes(), hash);
  if (manifest.dimensions == 0) {
    manifest.weights_hash = hash;
    manifest.dimensions = source.config.size("hidden_size");
  }
  if (hash != manifest.weights_hash) {
    throw Error(
        "{} is no longer the model that {} was built with; restore it, or build a new index",
        manifest.embedder, folder.path().string());
  }
  return embedder;
}

EmbeddingQueue::EmbeddingQueue(const IndexFolder& folder, Manifest& manifest,
                               const ModelOptions& options)
    : folder_(&folder), manifest_(&manifest), options_(options) {
  if (manifest.dimensions == 0) embedder();
  vectors_ = std::make_unique<VectorWriter>(folder.vectors(manifest), manifest.dimensions);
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
