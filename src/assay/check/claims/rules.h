#pragma once

#include "assay/check/claims/extractor.h"

namespace assay {

// Claims without a language model: at most one for each sentence, list item or table row.
class RulesExtractor : public Extractor {
 public:
  std::vector<Extraction> extract(std::span<const Response> responses) const override;
};

}  // namespace assay
