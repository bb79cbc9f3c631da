// Text that is longer than a model's window is read in parts, never cut short.
#pragma once

#include <string_view>
#include <vector>

#include "assay/model/tokenizer.h"
#include "assay/text/span.h"

namespace assay {

// Cuts `text` until every piece has at most `most_tokens`.
std::vector<Span> pieces_within(const Tokenizer& tokenizer, std::string_view text,
                                std::size_t most_tokens);

// Windows of at most `most_tokens` that overlap by half, so that a cut parts no two neighbours.
std::vector<std::string_view> windows_of(const Tokenizer& tokenizer, std::string_view text,
                                         std::size_t most_tokens);

}  // namespace assay
