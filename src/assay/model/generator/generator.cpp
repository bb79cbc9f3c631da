#include "assay/model/generator/generator.h"

#include <algorithm>

namespace assay {

std::size_t Choice::likeliest() const {
  return std::ranges::max_element(probabilities) - probabilities.begin();
}

}  // namespace assay
