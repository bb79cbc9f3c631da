#pragma once

#include <memory>
#include <span>
#include <string>

#include "assay/evidence/index/embedding.h"
#include "assay/evidence/index/folder.h"
#include "assay/evidence/index/store.h"
#include "assay/io/input/documents.h"
#include "assay/io/input/file_list.h"

namespace assay {

struct IndexWriterOptions {
  bool dense = false;    // an index that has vectors keeps them up to date anyway
  std::string embedder;  // empty: the index's own, else the default
  ModelOptions models;
  FieldMap fields;
  int threads = 1;
};

// Counts are of documents. One that changed is both added and removed.
struct IndexChanges {
  std::size_t added = 0;
  std::size_t unchanged = 0;
  std::size_t removed = 0;
  std::size_t embedded_passages = 0;
  ReadFaults faults;
};

// The one writer of an index. Readers see all of its changes at commit(), and none before.
class IndexWriter {
 public:
  IndexWriter(IndexFolder folder, IndexWriterOptions options);

  // Makes the index agree with these files and folders: it reads what is new or changed, and drops
  // what is gone from them. A file that cannot be read keeps the documents that it had.
  // `list` is what list_files() finds there.
  void add(std::span<const std::string> paths, const FileList& list);
  // A file or a folder, even if it is gone, or a document's id. False if the index has no such.
  bool remove(const std::string& name);
  // The last call.
  IndexChanges commit();

 private:
  using OnProgress = std::function<void(double)>;

  void choose_embedder();
  void add_file(const std::string& name, const OnProgress& on_progress);
  void add_document(Document document, std::uint64_t file, std::uint64_t version);
  std::size_t remove_files_under(const std::string& name, bool only_if_gone);
  void embed_earlier_passages();

  IndexFolder folder_;
  IndexWriterOptions options_;
  WriterLock lock_;
  StoreWriter store_;
  std::unique_ptr<StoreReader> before_;
  Manifest manifest_;
  Catalog catalog_;
  std::unique_ptr<EmbeddingQueue> embeddings_;
  IndexChanges changes_;
};

}  // namespace assay
