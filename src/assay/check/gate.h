#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "assay/check/summary.h"

namespace assay {

// A floor on one metric of a run.
class Gate {
 public:
  // `rule` is "X" or "METRIC=X", with X from 0 to 1. Anything else is an Error.
  explicit Gate(std::string_view rule);

  // Why the run fails the gate, if it does. An undefined metric fails.
  std::optional<std::string> failure(const Summary& summary) const;
  bool counts_silence() const;

 private:
  struct Metric;
  const Metric* metric_;
  double floor_ = 0;
};

}  // namespace assay
