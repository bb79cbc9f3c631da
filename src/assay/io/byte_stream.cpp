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
#include "assay/io/encoding.h"

namespace assay {
namespace {

constexpr std::size_t block_bytes = 1 << 16;

int open_to_read(const std::string& path) {
  if (path == "-") return dup(STDIN_FILENO);
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
    throw Error(
        "{0} is a folder; name the files in it, make rows of them with `assay text {0} -o "
        "rows.jsonl`, or pass it to --against as evidence",
        path);
  }
  return open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

ByteStream::ByteStream(const std::string& path)
    : name_(path == "-" ? "stdin" : decode_text(path).text), descriptor_(open_to_read(path)) {
  if (descriptor_.get() < 0) fail();
  struct stat status{};
  if (fstat(descriptor_.get(), &status) == 0 && S_ISREG(status.st_mode)) size_ = status.st_size;
  peek(Decompressor::telling_bytes - 1);
  if (Decompressor::recognises(arrived())) start_decompressing();
}

ByteStream::ByteStream(std::string name, std::string bytes)
    : name_(std::move(name)), descriptor_(-1) {
  replace_rest(std::move(bytes));
}

void ByteStream::start_decompressing() {
  compressed_ = std::exchange(buffer_, "");
  at_end_ = false;
  decompressor_ = std::make_unique<Decompressor>(name_, [this, first = true]() mutable {
    if (!std::exchange(first, false)) {
      compressed_.resize(block_bytes);
      compressed_.resize(read_file_bytes(compressed_));
    }
    return std::string_view(compressed_);
  });
}

void ByteStream::fail() const {
  throw Error("{}: cannot read it ({}); check the path and its permissions", name_,
              std::strerror(errno));
}

void ByteStream::refuse_size(std::size_t most_bytes) const {
  throw Error("{}:{}: one document or record is over the limit of {} MB; split it", name_, line_,
              most_bytes / 1'000'000);
}

std::size_t ByteStream::read_file_bytes(std::span<char> block) {
  for (;;) {
    const ssize_t count = read(descriptor_.get(), block.data(), block.size());
    if (count >= 0) {
      file_position_ += count;
      return count;
    }
    if (errno != EAGAIN && errno != EINTR) fail();
    pollfd waiting{.fd = descriptor_.get(), .events = POLLIN};
    poll(&waiting, 1, /*timeout=*/-1);
  }
}

void ByteStream::read_more() {
  buffer_.erase(0, std::exchange(taken_, 0));
  std::array<char, block_bytes> block;
  const std::size_t count = decompressor_ ? decompressor_->read(block) : read_file_bytes(block);
  buffer_.append(block.data(), count);
  at_end_ = count == 0;
}

bool ByteStream::read_past(std::size_t ahead) {
  if (ahead > limits::text_bytes) refuse_size(limits::text_bytes);
  while (taken_ + ahead >= buffer_.size() && !at_end_) read_more();
  return taken_ + ahead < buffer_.size();
}

std::size_t ByteStream::past(std::string_view bytes, std::size_t ahead) {
  while (peek(ahead) != end && bytes.find(arrived()[ahead]) != std::string_view::npos) ++ahead;
  return ahead;
}

std::string_view ByteStream::rest(std::size_t most_bytes) {
  if (is_plain_file() && size_ > position_ + most_bytes) refuse_size(most_bytes);
  while (!at_end_) {
    read_more();
    if (buffer_.size() > most_bytes) refuse_size(most_bytes);
  }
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
  decompressor_.reset();
  taken_ = 0;
  at_end_ = true;
  size_ = position_ + buffer_.size();
}

double ByteStream::fraction_taken() const {
  const auto done = static_cast<double>(decompressor_ ? file_position_ : position_);
  return size_ == 0 ? 0 : std::min(done / static_cast<double>(size_), 1.0);
}

bool ByteStream::would_block() const {
  const std::string_view bytes = arrived();
  const std::size_t start = bytes.find_first_not_of(ascii::white_space);
  if (at_end_ || bytes.find('\n', start) != std::string_view::npos) return false;
  pollfd waiting{.fd = descriptor_.get(), .events = POLLIN};
  return poll(&waiting, 1, /*timeout=*/0) == 0;
}

}  // namespace assay
