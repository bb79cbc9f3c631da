#pragma once

#include <cstdint>
#include <vector>

#include "assay/tensor/nn/config.h"

namespace assay {

// Rotary positions, with the scalings linear, dynamic, llama3 and yarn.
class Rope {
 public:
  // Reads the spellings of transformers 4 and 5. Throws an Error for any other scaling.
  Rope(const Config& config, std::int64_t head_size);

  // The positions that the model can tell apart.
  std::int64_t window() const { return window_; }
  // Writes a head's cosines and then its sines.
  void turn(std::int64_t position, float* out) const;

 private:
  void scale_as_llama3(const Config& scaling, double factor);
  void scale_as_yarn(const Config& scaling, double factor, double theta);

  std::int64_t window_;
  std::vector<double> frequencies_;
  double gain_ = 1;
};

}  // namespace assay
