#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "assay/evidence/index/embedding.h"
#include "assay/evidence/index/store.h"
#include "assay/evidence/source.h"
#include "assay/model/reranker.h"

namespace assay {

struct IndexInfo {
  int format_version = index_format_version;
  std::size_t files = 0;
  std::size_t documents = 0;
  std::size_t passages = 0;
  std::string embedder;  // empty without vectors
  std::size_t dimensions = 0;
  std::uintmax_t bytes = 0;
};

IndexInfo describe_index(const std::filesystem::path& path);

struct SearchOptions {
  std::optional<bool> dense;  // default: if the index has vectors
  std::string reranker;       // empty for none
};

// The last commit of an index, whatever a writer does meanwhile.
class Index : public BatchSource {
 public:
  // Throws an Error if `path` is no index, or if its first `add` has not finished.
  Index(const std::filesystem::path& path, const SearchOptions& options,
        const ModelOptions& models);

  std::vector<Found> search(std::span<const Query> queries, std::size_t count) override;
  bool knows_titles() const override { return true; }

 private:
  Found search_one(const Query& query, std::span<const float> vector, std::size_t count) const;
  std::vector<StoredEntry> nearest(std::span<const float> vector, Tags titles,
                                   std::size_t count) const;
  void rerank(std::span<const Query> queries, std::vector<Found>& results) const;

  IndexFolder folder_;
  StoreReader store_;
  std::size_t passages_;
  std::unique_ptr<Embedder> embedder_;
  std::unique_ptr<VectorReader> vectors_;
  std::unique_ptr<Reranker> reranker_;
};

}  // namespace assay
