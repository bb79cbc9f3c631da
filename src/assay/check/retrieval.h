#pragma once

#include <memory>
#include <span>
#include <vector>

#include "assay/evidence/library.h"
#include "assay/evidence/source.h"

namespace assay {

// What all sources together have for one claim.
struct Retrieved {
  Library library;
  bool has_title = false;
  std::optional<std::string> error;  // of the first source that failed
};

// One for each claim, in input order.
std::vector<Retrieved> retrieve(std::span<const std::unique_ptr<Source>> sources,
                                std::span<const Query> claims);

}  // namespace assay
