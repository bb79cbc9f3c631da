// A classifier or an embedder on token ids. This header is free of LibTorch.
#pragma once

#include <filesystem>
#include <memory>
#include <span>
#include <vector>

#include "assay/tensor/nn/batch.h"
#include "assay/tensor/nn/compute_options.h"

namespace assay {

// Throws an Error if the model cannot run this way. It needs no weights, so ask before a download.
void require_runnable(const Config& config, const ComputeOptions& options,
                      Head head = Head::classifier);

class SequenceModel {
 public:
  // int8 is fitted to `typical_inputs`, on the first load only: the converted weights are cached.
  SequenceModel(const Checkpoint& checkpoint, const ComputeOptions& options,
                std::span<const Tokens> typical_inputs, Head head = Head::classifier);
  ~SequenceModel();
  SequenceModel(const SequenceModel&) = delete;
  SequenceModel& operator=(const SequenceModel&) = delete;

  std::size_t max_tokens() const;

  // One row for each sequence, in input order. On a CPU a row does not depend on the
  // other sequences or on the number of threads. Call it from one thread.
  std::vector<std::vector<float>> outputs(std::span<const Tokens> sequences) const;

 private:
  struct Loaded;
  std::unique_ptr<Loaded> loaded_;
};

}  // namespace assay
