#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

// A file or a pipe with lookahead. It holds only what has been looked at and not yet taken, and
// never waits for more than it is asked for. Faults are Errors that name the file.
class ByteStream {
 public:
  // "-" is standard input.
  explicit ByteStream(const std::string& path);
  ~ByteStream();
  ByteStream(const ByteStream&) = delete;
  ByteStream& operator=(const ByteStream&) = delete;

  static constexpr int end = -1;
  // The byte `ahead` places on, or `end`.
  int peek(std::size_t ahead = 0);
  // The first place from `ahead` on whose byte is not among `bytes`.
  std::size_t past(std::string_view bytes, std::size_t ahead = 0);
  // What has arrived, without waiting. It is valid until the next call.
  std::string_view arrived() const { return std::string_view(buffer_).substr(taken_); }
  std::string_view rest();
  std::string take(std::size_t count);
  // Puts `text` in place of all that is left.
  void replace_rest(std::string text);

  const std::string& name() const { return name_; }
  std::size_t line() const { return line_; }
  // 0 for a pipe.
  double fraction_taken() const;
  // True if no whole line is at hand, and the writer has not sent more.
  bool would_block() const;

 private:
  void read_more();
  [[noreturn]] void fail() const;

  std::string name_;
  int descriptor_;
  bool at_end_ = false;
  std::string buffer_;
  std::size_t taken_ = 0;  // of the buffer
  std::size_t position_ = 0;
  std::size_t size_ = 0;
  std::size_t line_ = 1;
};

}  // namespace assay
