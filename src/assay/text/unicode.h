#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace assay {

// The bytes before the first sequence that is cut short, overlong, a surrogate or past U+10FFFF.
std::size_t valid_utf8_prefix(std::string_view bytes);

inline bool is_valid_utf8(std::string_view bytes) {
  return valid_utf8_prefix(bytes) == bytes.size();
}

// `text` is valid UTF-8.
std::size_t count_code_points(std::string_view text);

// Turns byte offsets into code-point offsets, in a time that does not grow with the text.
class CodePointIndex {
 public:
  // `text` is valid UTF-8, and must outlive the index.
  explicit CodePointIndex(std::string_view text);

  // The code points that start before `byte`. An offset past the end counts as the end.
  std::size_t at(std::size_t byte) const;

 private:
  static constexpr std::size_t stride = 512;

  std::string_view text_;
  std::vector<std::size_t> checkpoints_;  // the answers for bytes 0, stride, 2 * stride, ...
};

}  // namespace assay
