#pragma once

#include <span>

#include "assay/model/classifier.h"

namespace assay {

// Evidence and claims of the usual kinds, made up for assay. int8 takes the mean and the range of
// each layer's input from them, so only their variety matters, not what they say.
std::span<const TextPair> typical_pairs();

}  // namespace assay
