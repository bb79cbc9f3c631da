// How well scores tell true texts from false ones. What needs both kinds is undefined without them.
#pragma once

#include <optional>
#include <vector>

namespace assay {

std::optional<double> ratio(double part, double whole);

struct Scored {
  double support = 0;
  bool is_true = false;
  double weight = 1;
};

// A text is flagged if its support is below 0.5.
struct Confusion {
  double passed = 0;  // true, and not flagged
  double false_alarms = 0;
  double missed = 0;  // false, and not flagged
  double caught = 0;

  void add(bool is_true, bool is_flagged, double weight);
  std::optional<double> accuracy() const;
  std::optional<double> balanced_accuracy() const;
  std::optional<double> false_alarm_rate() const {
    return ratio(false_alarms, false_alarms + passed);
  }
  // These three take the false texts as positive.
  std::optional<double> precision() const { return ratio(caught, caught + false_alarms); }
  std::optional<double> recall() const { return ratio(caught, caught + missed); }
  std::optional<double> f1() const { return ratio(2 * caught, 2 * caught + false_alarms + missed); }
};

struct Bin {
  double support = 0;  // the mean
  double share_true = 0;
  double weight = 0;
};

class Detection {
 public:
  explicit Detection(std::vector<Scored> scores);

  Confusion confusion() const;
  // The confusion of each threshold that tells two scores apart, from flagging none to flagging
  // all.
  struct Cut {
    double highest_flagged = 0;
    Confusion confusion;
  };
  std::vector<Cut> cuts() const;

  std::optional<double> auroc() const;
  // Average precision, with the false texts as positive.
  std::optional<double> pr_auc() const;
  std::optional<double> brier() const;
  // Of equal width. Empty ones are left out.
  std::vector<Bin> bins(std::size_t count = 10) const;
  std::optional<double> ece(std::size_t count = 10) const;

  // With as much weight on the true texts as on the false, or with no scores if one kind is
  // missing.
  Detection balanced() const;
  // With true and false changing places.
  Detection flipped() const;

 private:
  std::vector<Scored> scores_;  // ascending
};

}  // namespace assay
