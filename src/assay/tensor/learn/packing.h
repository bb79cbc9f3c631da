// Samples go through the model end to end, without padding and without attending to each other.
// Tokens with which several samples begin are computed once, so a pass is a tree of segments.
#pragma once

#include <functional>
#include <span>

#include "assay/tensor/learn/example.h"

namespace assay {

// What one forward and backward pass takes.
struct Part {
  std::vector<Sample*> samples;
};

// In order, with at most `tokens` in each, unless one example has more. With `is_wanted`, only
// those samples are taken, and those of an example may go to several parts.
std::vector<Part> parts_of(std::span<Example> examples, std::size_t tokens,
                           const std::function<bool(const Sample&)>& is_wanted = {});

// The rows that go through the model.
std::size_t packed_size(const Example& example);

struct Packed {
  DecoderBatch batch;
  std::vector<std::int64_t> targets;  // of the wanted rows
  std::vector<std::int64_t> places;   // among those, of each target or score of each sample
};

Packed pack(const Part& part);

}  // namespace assay
