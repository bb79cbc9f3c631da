#include "assay/model/hub/partial_blob.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "assay/base/error.h"
#include "assay/base/hash.h"
#include "assay/model/hub/cache.h"
#include "assay/model/hub/names.h"

namespace assay {
namespace {

namespace fs = std::filesystem;

void require_room(const fs::path& folder, std::uint64_t bytes) {
  std::error_code error;
  const fs::space_info space = fs::space(folder, error);
  // Some network file systems report no capacity at all.
  if (error || space.capacity == 0 || space.available >= bytes) return;
  throw Error(
      "{}: the download needs {} MB and the disk has {} MB left; free some space, or set HF_HOME "
      "to a folder on another disk",
      folder.string(), bytes / 1'000'000 + 1, space.available / 1'000'000);
}

}  // namespace

PartialBlob::PartialBlob(fs::path blob, std::uint64_t full_size)
    : blob_(std::move(blob)), path_(blob_.string() + ".incomplete"), full_size_(full_size) {
  std::error_code error;
  fs::create_directories(blob_.parent_path(), error);
  if (error) fail_to_write_cache(blob_.parent_path(), error.value());
  if (const auto size = fs::file_size(path_, error); !error) size_ = size;
  if (size_ < full_size) require_room(blob_.parent_path(), full_size - size_);
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (descriptor_ < 0) fail_to_write_cache(path_, errno);
}

PartialBlob::~PartialBlob() {
  close(descriptor_);
  if (size_ == 0) unlink(path_.c_str());
}

void PartialBlob::append(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor_, bytes.data(), bytes.size());
    if (written < 0 && errno == EINTR) continue;
    if (written < 0) fail_to_write_cache(path_, errno);
    bytes.remove_prefix(written);
    size_ += written;
  }
}

void PartialBlob::clear() {
  if (ftruncate(descriptor_, 0) != 0) fail_to_write_cache(path_, errno);
  size_ = 0;
}

bool PartialBlob::matches(const std::string& etag) const {
  if (size_ != full_size_) return false;
  if (!is_sha1(etag) && !is_sha256(etag)) return true;
  Hasher hasher(is_sha1(etag) ? Hasher::Kind::sha1 : Hasher::Kind::sha256);
  if (is_sha1(etag)) hasher.add(fmt::format("blob {}{}", size_, '\0'));
  // Read back from the disk, which covers the part that an earlier run wrote.
  std::string block(std::size_t{1} << 18, '\0');
  off_t offset = 0;
  while (const ssize_t count = pread(descriptor_, block.data(), block.size(), offset)) {
    if (count < 0) return false;
    hasher.add(std::string_view(block).substr(0, count));
    offset += count;
  }
  return hasher.finish() == etag;
}

void PartialBlob::commit() {
  if (fsync(descriptor_) != 0 || std::rename(path_.c_str(), blob_.c_str()) != 0) {
    fail_to_write_cache(blob_, errno);
  }
}

}  // namespace assay
