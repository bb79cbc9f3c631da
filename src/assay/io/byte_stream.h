#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "assay/base/files.h"
#include "assay/io/archives.h"
#include "assay/io/limits.h"

namespace assay {

// A file or a pipe with lookahead, unpacked if it is compressed. It holds only what has been looked
// at and not yet taken, and never waits for more than it is asked for. Faults are Errors that name
// the file, and looking further ahead than limits::text_bytes is one.
class ByteStream {
 public:
  // "-" is standard input.
  explicit ByteStream(const std::string& path);
  ByteStream(std::string name, std::string bytes);
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  static constexpr int end = -1;
  // The byte `ahead` places on, or `end`.
  int peek(std::size_t ahead = 0) {
    if (taken_ + ahead >= buffer_.size() && !read_past(ahead)) return end;
    return static_cast<unsigned char>(buffer_[taken_ + ahead]);
  }
  // The first place from `ahead` on whose byte is not among `bytes`.
  std::size_t past(std::string_view bytes, std::size_t ahead = 0);
  // What has arrived, without waiting. It is valid until the next call.
  std::string_view arrived() const { return std::string_view(buffer_).substr(taken_); }
  std::string_view rest(std::size_t most_bytes = limits::text_bytes);
  std::string take(std::size_t count);
  // Puts `text` in place of all that is left.
  void replace_rest(std::string text);

  // Valid UTF-8, even if the path is not.
  const std::string& name() const { return name_; }
  std::size_t line() const { return line_; }
  std::size_t position() const { return position_; }
  // True if a library can open the path again, and find the same bytes.
  bool is_plain_file() const { return size_ > 0 && !decompressor_ && descriptor_.get() >= 0; }
  // 0 for a pipe.
  double fraction_taken() const;
  // True if no whole line is at hand, and the writer has not sent more.
  bool would_block() const;

 private:
  bool read_past(std::size_t ahead);
  void read_more();
  std::size_t read_file_bytes(std::span<char> block);
  void start_decompressing();
  [[noreturn]] void fail() const;
  [[noreturn]] void refuse_size(std::size_t most_bytes) const;

  std::string name_;
  Descriptor descriptor_;
  std::unique_ptr<Decompressor> decompressor_;
  std::string compressed_;
  bool at_end_ = false;
  std::string buffer_;
  std::size_t taken_ = 0;  // of the buffer
  std::size_t position_ = 0;
  std::size_t file_position_ = 0;
  std::size_t size_ = 0;
  std::size_t line_ = 1;
};

}  // namespace assay
