// Reasoning to learn from: a think block, and then an answer block.
#pragma once

#include "assay/data/samples.h"

namespace assay {

// The first `per_prompt` samples of each prompt that are well formed, end on the right answer, and
// quote only what their prompt says.
Rows right_traces(const std::vector<Group>& groups, std::size_t per_prompt, Drops& drops);

// For labelled claims, without a model. Each quotes the sentence that matches best, looks in it
// for each of the claim's words, and gives the label.
Rows traces_by_rules(const Rows& claims, Drops& drops);

}  // namespace assay
