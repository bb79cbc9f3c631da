// Compressed streams and ZIP files. Faults are Errors that name the file.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

struct archive;

namespace assay {

using ArchiveHandle = std::unique_ptr<archive, int (*)(archive*)>;

// Unpacks gzip, bzip2, zstd or xz as it is read.
class Decompressor {
 public:
  static constexpr std::size_t telling_bytes = 6;
  static bool recognises(std::string_view start);

  // `supply` gives the next compressed bytes, valid until its next call, and none at the end.
  Decompressor(std::string name, std::function<std::string_view()> supply);

  // The bytes put into `block`; 0 at the end.
  std::size_t read(std::span<char> block);

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::function<std::string_view()> supply_;
  std::exception_ptr supply_fault_;  // cannot be thrown through libarchive
  std::size_t supplied_ = 0;
  std::size_t given_ = 0;
  ArchiveHandle archive_;
};

// The member `member` of the ZIP file `bytes`, if it has one.
std::optional<std::string> zip_member(const std::string& name, std::string_view bytes,
                                      std::string_view member);

}  // namespace assay
