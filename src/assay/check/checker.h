#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "assay/check/claims/extractor.h"
#include "assay/check/result.h"
#include "assay/check/verifier.h"
#include "assay/evidence/library.h"
#include "assay/io/record.h"

namespace assay {

// The loop: text to claims, claims to evidence, evidence to verdicts.
class Checker {
 public:
  // Called with the share of the claims that have a verdict.
  using OnProgress = std::function<void(double)>;

  // `shared` is evidence for every record, beside the record's own context.
  Checker(std::unique_ptr<Extractor> extractor, std::unique_ptr<Verifier> verifier, Library shared);

  // One result for each record, in input order. Records share batches, but no result depends on
  // another record, and one that fails does not fail the rest. Call it from one thread.
  std::vector<Result> check(std::span<const Record> records,
                            const OnProgress& on_progress = {}) const;

 private:
  std::vector<Result> check_together(std::span<const Record> records,
                                     const OnProgress& on_progress) const;
  std::vector<Extraction> extract(std::span<const Record> records) const;

  std::unique_ptr<Extractor> extractor_;
  std::unique_ptr<Verifier> verifier_;
  Library shared_;
};

}  // namespace assay
