#include "assay/model/hub/cache.h"

#include <cerrno>
#include <cstring>
#include <fstream>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/model/hub/names.h"

namespace assay {

namespace fs = std::filesystem;

RepoCache::RepoCache(const fs::path& root, const std::string& repo) {
  std::string name = "models--" + repo;
  if (const auto slash = name.find('/'); slash != std::string::npos) name.replace(slash, 1, "--");
  folder_ = root / name;
}

fs::path RepoCache::ref(const std::string& revision) const { return folder_ / "refs" / revision; }

fs::path RepoCache::snapshot(const std::string& commit) const {
  return folder_ / "snapshots" / commit;
}

fs::path RepoCache::blob(const std::string& etag) const { return folder_ / "blobs" / etag; }

fs::path RepoCache::lock(const std::string& etag) const {
  return folder_.parent_path() / ".locks" / folder_.filename() / (etag + ".lock");
}

std::optional<std::string> RepoCache::commit_of(const std::string& revision) const {
  if (is_sha1(revision)) return revision;
  std::string commit;
  std::ifstream(ref(revision)) >> commit;
  return is_sha1(commit) ? std::optional(commit) : std::nullopt;
}

void RepoCache::remember_commit(const std::string& revision, const std::string& commit) const {
  // No newline: huggingface_hub would take it for a part of the hash.
  write_atomically(ref(revision), commit);
}

bool RepoCache::is_known_absent(const std::string& commit, const std::string& name) const {
  std::error_code ignored;
  return fs::is_regular_file(folder_ / ".no_exist" / commit / name, ignored);
}

void RepoCache::remember_absent(const std::string& commit, const std::string& name) const {
  // The marker only saves a request, so a read-only cache is no reason to fail.
  const fs::path marker = folder_ / ".no_exist" / commit / name;
  std::error_code ignored;
  fs::create_directories(marker.parent_path(), ignored);
  std::ofstream(marker).close();
}

fs::path RepoCache::publish(const std::string& etag, const std::string& commit,
                            const std::string& name) const {
  fs::path link = snapshot(commit) / name;
  std::error_code error;
  fs::create_directories(link.parent_path(), error);
  if (error) fail_to_write_cache(link.parent_path(), error.value());
  fs::remove(link, error);  // a link whose blob was deleted
  fs::create_symlink(blob(etag).lexically_relative(link.parent_path()), link, error);
  // Some file systems have no links.
  if (error && error != std::errc::file_exists) fs::rename(blob(etag), link, error);
  if (error && error != std::errc::file_exists) fail_to_write_cache(link, error.value());
  return link;
}

void fail_to_write_cache(const fs::path& path, int error_number) {
  if (error_number == ENOSPC || error_number == EDQUOT) {
    throw Error("{}: the disk is full; free some space, or set HF_HOME to a folder on another disk",
                path.string());
  }
  throw Error("{}: cannot write it ({}); set HF_HOME to a folder that you can write to",
              path.string(), std::strerror(error_number));
}

}  // namespace assay
