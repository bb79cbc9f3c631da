#pragma once

#include <compare>
#include <cstddef>
#include <string_view>

namespace assay {

// [begin, end) in bytes of a UTF-8 text. Spans become code points only in results.
struct Span {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const { return end - begin; }
  std::string_view of(std::string_view text) const { return text.substr(begin, size()); }
  auto operator<=>(const Span&) const = default;
};

}  // namespace assay
