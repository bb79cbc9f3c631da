#include "assay/check/gate.h"

#include <algorithm>
#include <array>

#include "assay/base/error.h"
#include "assay/io/ascii.h"

namespace assay {

struct Gate::Metric {
  std::string_view name;
  std::optional<double> (*value)(const Summary&);
  std::string_view why_undefined;
};

Gate::Gate(std::string_view rule) {
  static constexpr std::array<Metric, 4> metrics = {{
      {"faithful", [](const Summary& run) { return run.faithful(); }, "no record has a claim"},
      {"precision", [](const Summary& run) { return run.precision(); }, "no record has a claim"},
      {"answered", [](const Summary& run) { return run.answered(); }, "no record could be read"},
      {"citations", [](const Summary& run) { return run.right_citations(); },
       "no claim cites an item of its context"},
  }};
  const std::size_t equals = rule.find('=');
  const bool named = equals != std::string_view::npos;
  metric_ = std::ranges::find(metrics, named ? rule.substr(0, equals) : "faithful", &Metric::name);
  if (metric_ == metrics.end()) {
    throw Error(
        "--fail-under {}: the metric is unknown; use faithful, precision, answered or citations",
        rule);
  }
  const std::string_view number = named ? rule.substr(equals + 1) : rule;
  floor_ = ascii::parse<double>(number).value_or(-1);
  if (const bool is_share = floor_ >= 0 && floor_ <= 1; !is_share) {
    throw Error("--fail-under {}: give a share from 0 to 1, such as 0.9 or precision=0.9", rule);
  }
}

bool Gate::counts_silence() const { return metric_->name == "answered"; }

std::optional<std::string> Gate::failure(const Summary& summary) const {
  const std::optional<double> value = metric_->value(summary);
  if (!value)
    return fmt::format("{} is undefined, since {}", metric_->name, metric_->why_undefined);
  constexpr double rounding = 1e-9;  // a mean of ten times 0.8 must pass a floor of 0.8
  if (*value + rounding >= floor_) return std::nullopt;
  return fmt::format("{} is {:.4g}, below {}", metric_->name, *value, floor_);
}

}  // namespace assay
