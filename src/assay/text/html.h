#pragma once

#include <string_view>

#include "assay/text/mapped_text.h"
#include "assay/text/span.h"

namespace assay {

// Appends the words of the HTML at `span`. What only looks like a tag, such as "<your name>" or
// "</s>", stays text.
void append_html(std::string_view source, Span span, MappedText& words);

// A script, a style sheet or a comment, with nothing after it.
bool is_hidden_html(std::string_view html);

}  // namespace assay
