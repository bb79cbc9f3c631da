#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "assay/check/claims/extractor.h"
#include "assay/check/result.h"
#include "assay/check/verifier.h"
#include "assay/evidence/library.h"
#include "assay/evidence/source.h"
#include "assay/io/input/record.h"

namespace assay {

// The loop: text to claims, claims to evidence, evidence to verdicts.
class Checker {
 public:
  // Called with the share of the claims that have a verdict.
  using OnProgress = std::function<void(double)>;

  // `shared` and `sources` are evidence for every record, beside the record's own context.
  Checker(std::unique_ptr<Extractor> extractor, std::unique_ptr<Verifier> verifier, Library shared,
          std::vector<std::unique_ptr<Source>> sources = {});

  // One result for each record, in input order. Records share batches, but no result depends on
  // another record, and one that fails does not fail the rest. Call it from one thread.
  std::vector<Result> check(std::span<const Record> records,
                            const OnProgress& on_progress = {}) const;

 private:
  struct Case;
  struct Task;

  std::vector<Result> check_together(std::span<const Record> records,
                                     const OnProgress& on_progress) const;
  std::vector<Extraction> extract(std::span<const Record> records) const;
  void judge(std::span<const Task> tasks) const;
  bool knows_titles() const;

  std::unique_ptr<Extractor> extractor_;
  std::unique_ptr<Verifier> verifier_;
  Library shared_;
  std::vector<std::unique_ptr<Source>> sources_;
};

}  // namespace assay
