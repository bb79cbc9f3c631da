#include "assay/eval/meters.h"

#include <algorithm>
#include <map>

#include "assay/check/scores.h"

namespace assay {
namespace {

using Weights = std::span<const double>;

struct Column {
  std::string name;
  bool is_share = true;
  std::vector<std::pair<std::size_t, double>> values;  // by item

  Figure mean(Weights weights) const {
    double sum = 0;
    double total = 0;
    for (const auto& [item, value] : values) {
      sum += weights[item] * value;
      total += weights[item];
    }
    return {name, ratio(sum, total), is_share};
  }
};

class Columns {
 public:
  void set(std::size_t item, const std::string& name, std::optional<double> value,
           bool is_share = true) {
    auto column = std::ranges::find(columns_, name, &Column::name);
    if (column == columns_.end()) column = columns_.insert(column, {name, is_share});
    if (value) column->values.emplace_back(item, *value);
  }

  std::vector<Figure> operator()(Weights weights) const {
    std::vector<Figure> figures;
    figures.reserve(columns_.size());
    for (const Column& column : columns_) figures.push_back(column.mean(weights));
    return figures;
  }

 private:
  std::vector<Column> columns_;
};

// Sorted once, and not for each resample.
auto detection_of(Items items) {
  std::vector<std::pair<Scored, std::size_t>> sorted;
  sorted.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) sorted.emplace_back(scored_of(*items[i]), i);
  std::ranges::sort(sorted, {}, [](const auto& entry) { return entry.first.support; });
  return [sorted](Weights weights) {
    std::vector<Scored> scores;
    scores.reserve(sorted.size());
    for (const auto& [scored, item] : sorted)
      scores.push_back({scored.support, scored.is_true, weights[item]});
    return Detection(std::move(scores));
  };
}

// Of characters.
Confusion span_confusion(const Json& item) {
  struct Depths {
    int marked = 0;
    int flagged = 0;
  };
  std::map<double, Depths> changes;
  for (const Json& span : item.at("spans")) {
    ++changes[span.at(0)].marked;
    --changes[span.at(1)].marked;
  }
  for (const Json& claim : item.at("claims")) {
    if (claim.at("verdict") == "supported") continue;
    ++changes[claim.at("span").at(0)].flagged;
    --changes[claim.at("span").at(1)].flagged;
  }
  Confusion confusion;
  Depths depths;
  double last = 0;
  for (const auto& [place, change] : changes) {
    confusion.add(depths.marked == 0, depths.flagged > 0, place - last);
    depths = {depths.marked + change.marked, depths.flagged + change.flagged};
    last = place;
  }
  return confusion;
}

}  // namespace

Scored scored_of(const Json& item) {
  const Json& support = item.at("support");
  return {support.is_null() ? 1 : std::clamp(support.get<double>(), 0.0, 1.0),
          item.at("label") == "supported"};
}

Meter verifier_meter(Items items) {
  return [weighted = detection_of(items)](Weights weights) {
    const Detection detection = weighted(weights);
    const Confusion confusion = detection.confusion();
    return std::vector<Figure>{{"balanced_accuracy", confusion.balanced_accuracy()},
                               {"accuracy", confusion.accuracy()},
                               {"caught", confusion.recall()},
                               {"false_alarms", confusion.false_alarm_rate()},
                               {"auroc", detection.auroc()},
                               {"pr_auc_unsupported", detection.pr_auc()},
                               {"pr_auc_supported", detection.flipped().pr_auc()},
                               {"ece", detection.ece(), false},
                               {"ece_balanced", detection.balanced().ece(), false},
                               {"brier", detection.brier(), false}};
  };
}

Meter responses_meter(Items items) {
  std::vector<Confusion> of_spans;
  for (const Json* item : items) {
    const bool has_both = item->contains("spans") && item->contains("claims");
    of_spans.push_back(has_both ? span_confusion(*item) : Confusion());
  }
  return [weighted = detection_of(items), of_spans](Weights weights) {
    const Detection detection = weighted(weights);
    const Confusion whole = detection.confusion();
    Confusion spans;
    for (std::size_t i = 0; i < of_spans.size(); ++i) {
      spans.caught += weights[i] * of_spans[i].caught;
      spans.missed += weights[i] * of_spans[i].missed;
      spans.false_alarms += weights[i] * of_spans[i].false_alarms;
    }
    return std::vector<Figure>{{"response_precision", whole.precision()},
                               {"response_recall", whole.recall()},
                               {"response_f1", whole.f1()},
                               {"balanced_accuracy", whole.balanced_accuracy()},
                               {"auroc", detection.auroc()},
                               {"span_precision", spans.precision()},
                               {"span_recall", spans.recall()},
                               {"span_f1", spans.f1()}};
  };
}

Meter qa_meter(Items items) {
  Columns grades;
  for (std::size_t i = 0; i < items.size(); ++i) {
    for (const char* grade : {"correct", "incorrect", "refused"})
      grades.set(i, grade, items[i]->at("outcome") == grade ? 1 : 0);
  }
  return [grades, others = means_meter(items)](Weights weights) {
    std::vector<Figure> figures = grades(weights);
    if (figures.empty()) return figures;
    const double correct = figures[0].value.value_or(0);
    const std::optional<double> precision = ratio(correct, correct + figures[1].value.value_or(0));
    figures.push_back({"precision_on_answered", precision});
    figures.push_back(
        {"f_score",
         ratio(2 * correct * precision.value_or(0), correct + precision.value_or(0)).value_or(0)});
    std::ranges::move(others(weights), std::back_inserter(figures));
    return figures;
  };
}

Meter longform_meter(Items items, const LongFormOptions& options) {
  Columns columns;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const Json& scores = items[i]->at("scores");
    const ClaimCounts claims{scores.at("supported"), scores.at("contradicted"),
                             scores.at("unverifiable")};
    columns.set(i, "precision", claims.precision());
    columns.set(i, "detail", static_cast<double>(claims.supported), false);
    columns.set(i, "claims", static_cast<double>(claims.total()), false);
    columns.set(i, "f1_at_k", f1_at(claims, options.k));
    columns.set(i, "factscore", factscore(claims, options.gamma));
    const bool is_blank =
        items[i]->value("text", "?").find_first_not_of(" \t\r\n") == std::string::npos;
    const bool abstains = items[i]->at("status") == "abstained" || is_blank;
    columns.set(i, "abstains", abstains ? 1 : 0);
    columns.set(i, "without_claims", claims.total() == 0 ? 1 : 0);
    const Json copied = items[i]->value("copied", Json());
    columns.set(i, "copied", copied.is_null() ? std::nullopt : std::optional(copied.get<double>()));
  }
  return columns;
}

Meter means_meter(Items items) {
  Columns columns;
  for (const std::string kind : {"shares", "amounts"}) {
    for (std::size_t i = 0; i < items.size(); ++i) {
      const Json values = items[i]->value(kind, Json::object());
      for (const auto& [name, value] : values.items())
        columns.set(i, name, value.get<double>(), kind == "shares");
    }
  }
  return columns;
}

}  // namespace assay
