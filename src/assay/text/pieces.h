#pragma once

#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// Cuts `text` into pieces of about equal size and at most `most_bytes` (4 or more), losing only
// white space. It cuts after punctuation if it can, else at a space, else between characters.
std::vector<Span> cut_into_pieces(std::string_view text, std::size_t most_bytes);

}  // namespace assay
