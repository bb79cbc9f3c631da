#pragma once

#include <string_view>
#include <vector>

#include "assay/text/span.h"

namespace assay {

// The runs of lines that a sentence may cross: hard-wrapped lines are one run, while chat turns,
// list items, menu entries and "key: value" lines are one each. Runs are trimmed and not empty.
std::vector<Span> join_wrapped_lines(std::string_view text);

}  // namespace assay
