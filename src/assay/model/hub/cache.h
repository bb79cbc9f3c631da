#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace assay {

// One repository's part of the cache, laid out as huggingface_hub does it, so that each program
// uses what the other has downloaded.
class RepoCache {
 public:
  RepoCache(const std::filesystem::path& root, const std::string& repo);

  std::filesystem::path ref(const std::string& revision) const;
  std::filesystem::path snapshot(const std::string& commit) const;
  std::filesystem::path blob(const std::string& etag) const;
  std::filesystem::path lock(const std::string& etag) const;

  std::optional<std::string> commit_of(const std::string& revision) const;
  void remember_commit(const std::string& revision, const std::string& commit) const;

  bool is_known_absent(const std::string& commit, const std::string& name) const;
  void remember_absent(const std::string& commit, const std::string& name) const;

  // Makes the blob appear in the snapshot, and returns its path there.
  std::filesystem::path publish(const std::string& etag, const std::string& commit,
                                const std::string& name) const;

 private:
  std::filesystem::path folder_;
};

// Throws the Error for a part of the cache that cannot be written.
[[noreturn]] void fail_to_write_cache(const std::filesystem::path& path, int error_number);

}  // namespace assay
