#pragma once

#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// The sentences of plain UTF-8 text, in order, without the white space around them.
// Takes time linear in the length of the text. Thread-safe.
std::vector<Span> split_sentences(std::string_view text);

}  // namespace assay
