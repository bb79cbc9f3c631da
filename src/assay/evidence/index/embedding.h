#pragma once

#include <map>
#include <memory>
#include <string>

#include "assay/evidence/index/folder.h"
#include "assay/evidence/index/vectors.h"
#include "assay/model/embedder.h"

namespace assay {

// The model that `manifest` names. A new manifest learns its hash, and another hash is an Error.
std::unique_ptr<Embedder> load_embedder(const IndexFolder& folder, Manifest& manifest,
                                        const ModelOptions& options);

// Gives texts their vectors in batches. A text that has one is not embedded again.
class EmbeddingQueue {
 public:
  // The model is loaded when it is first needed.
  EmbeddingQueue(const IndexFolder& folder, Manifest& manifest, const ModelOptions& options);

  bool has(std::uint64_t content) const {
    return vectors_->has(content) || waiting_.contains(content);
  }
  void add(std::uint64_t content, std::string text);
  // Leaves all on disk.
  void finish();
  std::size_t embedded() const { return embedded_; }
  VectorWriter& vectors() { return *vectors_; }

 private:
  const Embedder& embedder();
  void embed_waiting();

  const IndexFolder* folder_;
  Manifest* manifest_;
  ModelOptions options_;
  std::unique_ptr<Embedder> embedder_;
  std::unique_ptr<VectorWriter> vectors_;
  std::map<std::uint64_t, std::string> waiting_;
  std::size_t embedded_ = 0;
};

}  // namespace assay
