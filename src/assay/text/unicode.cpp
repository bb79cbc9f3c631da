#include "assay/text/unicode.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <cstdint>

namespace assay {
namespace {

// The length of the character that `bytes` starts with, or 0 if it is not well formed.
std::size_t character_length(std::string_view bytes) {
  const auto* data = reinterpret_cast<const std::uint8_t*>(bytes.data());
  std::size_t length = 0;
  UChar32 code_point = 0;
  // NOLINTNEXTLINE(bugprone-inc-dec-in-conditions): inside ICU's macro
  U8_NEXT(data, length, bytes.size(), code_point);
  return code_point < 0 ? 0 : length;
}

}  // namespace

std::size_t valid_utf8_prefix(std::string_view bytes) {
  std::size_t offset = 0;
  while (offset < bytes.size()) {
    const std::size_t length = character_length(bytes.substr(offset));
    if (length == 0) break;
    offset += length;
  }
  return offset;
}

std::size_t count_code_points(std::string_view text) {
  return std::ranges::count_if(text, [](unsigned char byte) { return (byte & 0xc0U) != 0x80; });
}

CodePointIndex::CodePointIndex(std::string_view text) : text_(text), checkpoints_{0} {
  checkpoints_.reserve(text.size() / stride + 1);
  for (std::size_t start = 0; start + stride <= text.size(); start += stride) {
    checkpoints_.push_back(checkpoints_.back() + count_code_points(text.substr(start, stride)));
  }
}

std::size_t CodePointIndex::at(std::size_t byte) const {
  byte = std::min(byte, text_.size());
  const std::size_t rest = byte % stride;
  return checkpoints_[byte / stride] + count_code_points(text_.substr(byte - rest, rest));
}

}  // namespace assay
