#include "assay/io/byte_stream.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <utility>

#include "assay/base/error.h"
#include "assay/io/ascii.h"

namespace assay {
namespace {

int open_to_read(const std::string& path) {
  if (path == "-") return dup(STDIN_FILENO);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw Error("{} is a folder; name the files in it, or pass it to --against as evidence", path);
  }
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

ByteStream::ByteStream(const std::string& path)
    : name_(path == "-" ? "stdin" : path), descriptor_(open_to_read(path)) {
  if (descriptor_ < 0) fail();
  struct stat status{};
  if (fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
}

ByteStream::~ByteStream() { close(descriptor_); }

void ByteStream::fail() const {
  throw Error("{}: cannot read it ({}); check the path and its permissions", name_,
              std::strerror(errno));
}

void ByteStream::read_more() {
  buffer_.erase(0, std::exchange(taken_, 0));
  std::array<char, 1 << 16> block;
  const ssize_t count = read(descriptor_, block.data(), block.size());
  if (count >= 0) {
    buffer_.append(block.data(), count);
    at_end_ = count == 0;
  } else if (errno == EAGAIN) {
    pollfd waiting{.fd = descriptor_, .events = POLLIN};
    poll(&waiting, 1, /*timeout=*/-1);
  } else if (errno != EINTR) {
    fail();
  }
}

int ByteStream::peek(std::size_t ahead) {
  while (taken_ + ahead >= buffer_.size() && !at_end_) read_more();
  return taken_ + ahead < buffer_.size() ? static_cast<unsigned char>(buffer_[taken_ + ahead])
                                         : end;
}

std::size_t ByteStream::past(std::string_view bytes, std::size_t ahead) {
  while (peek(ahead) != end && bytes.find(arrived()[ahead]) != std::string_view::npos) ++ahead;
  return ahead;
}

std::string_view ByteStream::rest() {
  while (!at_end_) read_more();
  return arrived();
}

std::string ByteStream::take(std::size_t count) {
  std::string bytes(arrived().substr(0, count));
  taken_ += bytes.size();
  position_ += bytes.size();
  line_ += std::ranges::count(bytes, '\n');
  return bytes;
}

void ByteStream::replace_rest(std::string text) {
  buffer_ = std::move(text);
  taken_ = 0;
  at_end_ = true;
  size_ = position_ + buffer_.size();
}

double ByteStream::fraction_taken() const {
  return size_ == 0 ? 0
                    : std::min(static_cast<double>(position_) / static_cast<double>(size_), 1.0);
}

bool ByteStream::would_block() const {
  const std::string_view bytes = arrived();
  const std::size_t start = bytes.find_first_not_of(ascii::white_space);
  if (at_end_ || bytes.find('\n', start) != std::string_view::npos) return false;
  pollfd waiting{.fd = descriptor_, .events = POLLIN};
  return poll(&waiting, 1, /*timeout=*/0) == 0;
}

}  // namespace assay
