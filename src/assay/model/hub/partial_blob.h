#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace assay {

// A download in progress. It keeps what an earlier run left, and is kept for a later one.
class PartialBlob {
 public:
  // Throws if the disk has no room for `full_size` bytes.
  PartialBlob(std::filesystem::path blob, std::uint64_t full_size);
  ~PartialBlob();
  PartialBlob(const PartialBlob&) = delete;
  PartialBlob& operator=(const PartialBlob&) = delete;

  std::uint64_t size() const { return size_; }
  void append(std::string_view bytes);
  void clear();

  // The Hub's ETag is the SHA-256 of a large file and the git hash of a small one. With any other
  // kind, only the size can be checked.
  bool matches(const std::string& etag) const;
  // Gives the file the blob's name.
  void commit();

 private:
  std::filesystem::path blob_;
  std::filesystem::path path_;
  std::uint64_t full_size_;
  std::uint64_t size_ = 0;
  int descriptor_ = -1;
};

}  // namespace assay
