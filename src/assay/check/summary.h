#pragma once

#include <array>
#include <optional>

#include "assay/check/result.h"

namespace assay {

// The totals of a run, in constant memory. A share of nothing is undefined.
class Summary {
 public:
  void add(const Result& result);

  std::size_t records() const;
  std::size_t records(Status status) const {
    return by_status_.at(static_cast<std::size_t>(status));
  }
  const ClaimCounts& claims() const { return claims_; }

  // The share of checked records whose claims are all supported.
  std::optional<double> faithful() const;
  // The mean over checked records of the share of claims that are supported.
  std::optional<double> precision() const;
  // The share of records that state a claim, among those that did not fail.
  std::optional<double> answered() const;

 private:
  std::array<std::size_t, 4> by_status_{};
  ClaimCounts claims_;
  std::size_t faithful_records_ = 0;
  double precision_sum_ = 0;
};

}  // namespace assay
