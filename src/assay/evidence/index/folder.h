// What an index keeps beside its passages. docs/index.md describes the files.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "assay/base/files.h"

namespace assay {

inline constexpr int index_format_version = 1;

// The note of a commit. It names all else that belongs to that commit.
struct Manifest {
  std::uint64_t generation = 0;
  std::string embedder;            // empty without vectors
  std::uint64_t weights_hash = 0;  // tells if another model has taken that name
  std::size_t dimensions = 0;

  std::string to_note() const;
};

struct IndexedFile {
  std::string name;         // as it was given
  std::string fingerprint;  // empty if the file must be read again
  std::size_t documents = 0;

  bool operator==(const IndexedFile&) const = default;
};

// By absolute path.
using Catalog = std::map<std::string, IndexedFile>;

class IndexFolder {
 public:
  // Throws an Error unless `path` holds an index of a format that this version reads.
  static IndexFolder open(const std::filesystem::path& path);
  // Also takes a folder that is empty or not there.
  static IndexFolder open_or_create(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path store() const { return path_ / "passages"; }
  std::filesystem::path vectors(const Manifest& manifest) const;

  Manifest manifest_in(const std::string& note) const;
  Catalog read_catalog(const Manifest& manifest) const;
  void write_catalog(const Manifest& manifest, const Catalog& catalog) const;
  // Deletes what older commits and interrupted writers left, but for vectors that may yet be used.
  void tidy(const Manifest& manifest) const;
  std::uintmax_t bytes() const;

 private:
  explicit IndexFolder(std::filesystem::path path) : path_(std::move(path)) {}
  std::filesystem::path catalog(std::uint64_t generation) const;
  [[noreturn]] void fail_as_damaged(const std::filesystem::path& file) const;

  std::filesystem::path path_;
};

// Throws an Error if another process holds it. The system frees it if its holder dies.
class WriterLock {
 public:
  explicit WriterLock(const IndexFolder& folder);

 private:
  Descriptor descriptor_;
};

}  // namespace assay
