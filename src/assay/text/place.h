#pragma once

#include <cstddef>
#include <string_view>

namespace assay {

// A position in a document, as its reader counts.
struct Place {
  std::size_t code_point = 0;
  std::size_t line = 1;
  std::size_t page = 0;  // 0 in a document without pages; else a form feed starts the next

  // The position after `text`, which starts here.
  Place after(std::string_view text) const;
};

}  // namespace assay
