#include "assay/text/place.h"

#include <algorithm>

#include "assay/text/unicode.h"

namespace assay {

Place Place::after(std::string_view text) const {
  const auto count = [&](char mark) -> std::size_t { return std::ranges::count(text, mark); };
  return {.code_point = code_point + count_code_points(text),
          .line = line + std::max(count('\n'), count('\r')),
          .page = page == 0 ? 0 : page + count('\f')};
}

}  // namespace assay
