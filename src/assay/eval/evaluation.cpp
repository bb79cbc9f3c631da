#include "assay/eval/evaluation.h"

#include <algorithm>
#include <map>

#include "assay/base/error.h"
#include "assay/check/baseline.h"
#include "assay/check/result.h"
#include "assay/io/ascii.h"
#include "assay/io/input/fields.h"

namespace assay {
namespace {

using Groups = std::map<std::string, std::size_t>;

bool is_of_detection(const std::string& task) { return task == "verifier" || task == "responses"; }

Json json_of(std::optional<double> value) { return value ? Json(as_printed(*value)) : Json(); }

std::vector<const Json*> sound_items(const Evaluation& evaluation) {
  std::vector<const Json*> items;
  for (const Json& item : evaluation.items) {
    if (!has_failed(item)) items.push_back(&item);
  }
  return items;
}

// What two runs on one record have in common.
std::string subject_of(const std::string& task, const Json& item) {
  return as_text(field(item, is_of_detection(task) ? "text" : "prompt"));
}

// Two files have other places, so a record without an id is known by its subject.
std::string key_of(const std::string& task, const Json& item) {
  const std::string id = as_text(field(item, "id"));
  const std::string subject = subject_of(task, item);
  return is_place(id) && !subject.empty() ? "subject " + subject : "id " + id;
}

// VeriScore's: of the claim counts of all the models that are compared.
double k_of(const std::string& rule, const Evaluation& one, const Evaluation* other) {
  if (const auto number = ascii::parse<double>(rule)) return *number;
  std::vector<double> counts;
  for (const Evaluation* each : {&one, other}) {
    for (const Json* item : each ? sound_items(*each) : std::vector<const Json*>())
      counts.push_back(item->at("scores").at("claims"));
  }
  std::ranges::sort(counts);
  if (counts.empty()) return 1;
  return std::max(1.0, rule == "max" ? counts.back() : counts[counts.size() / 2]);
}

class Sampler {
 public:
  Sampler(std::string task, LongFormOptions long_form)
      : task_(std::move(task)), long_form_(long_form) {}

  // Numbers the groups as they come, so that two samples share the numbers.
  MeteredSample sample_of(const std::vector<const Json*>& items) {
    MeteredSample sample{meter_of(items)};
    for (const Json* item : items)
      sample.groups.push_back(groups_.emplace(key_of(task_, *item), groups_.size()).first->second);
    return sample;
  }

 private:
  Meter meter_of(Items items) const {
    if (task_ == "verifier") return verifier_meter(items);
    if (task_ == "responses") return responses_meter(items);
    if (task_ == "qa") return qa_meter(items);
    return task_ == "longform" ? longform_meter(items, long_form_) : means_meter(items);
  }

  std::string task_;
  LongFormOptions long_form_;
  Groups groups_;
};

Json json_of(const std::vector<Estimate>& estimates, std::size_t failed) {
  Json metrics = Json::object();
  for (const Estimate& estimate : estimates) {
    metrics[estimate.name] = {{"value", json_of(estimate.value)},
                              {"low", json_of(estimate.low)},
                              {"high", json_of(estimate.high)},
                              {"is_share", estimate.is_share},
                              {"failed", failed}};
  }
  return metrics;
}

// Those whose records the other has too.
std::vector<const Json*> paired_items(const Evaluation& one, const Evaluation& other) {
  std::multimap<std::string, std::string> subjects;
  for (const Json* item : sound_items(other))
    subjects.emplace(key_of(one.task, *item), subject_of(one.task, *item));
  std::vector<const Json*> items;
  for (const Json* item : sound_items(one)) {
    const auto [first, last] = subjects.equal_range(key_of(one.task, *item));
    if (first == last) continue;
    const std::string subject = subject_of(one.task, *item);
    if (std::none_of(first, last, [&](const auto& entry) {
          return entry.second == subject || entry.second.empty() || subject.empty();
        })) {
      throw Error(
          "--baseline: the id {} is another record in {} than in {}; compare runs on the same "
          "records",
          item->at("id").dump(), one.name, other.name);
    }
    items.push_back(item);
  }
  return items;
}

Json comparison_of(const Evaluation& evaluation, const Evaluation& baseline, Sampler sampler,
                   std::uint64_t seed) {
  const std::vector<const Json*> own = paired_items(evaluation, baseline);
  const std::vector<const Json*> theirs = paired_items(baseline, evaluation);
  if (own.empty())
    throw Error("--baseline {} shares no record with this run; compare runs on the same records",
                baseline.name);
  const MeteredSample one = sampler.sample_of(own);
  const MeteredSample other = sampler.sample_of(theirs);
  const auto failed = static_cast<std::size_t>(std::ranges::count_if(baseline.items, has_failed));
  const auto own_failed =
      static_cast<std::size_t>(std::ranges::count_if(evaluation.items, has_failed));
  return {{"name", baseline.name},
          {"records", baseline.items.size()},
          {"failed", failed},
          {"paired", own.size()},
          {"metrics", json_of(estimates_of(other, seed), failed)},
          {"differences", json_of(differences_of(one, other, seed), failed + own_failed)}};
}

void add_detection(Items items, Json& summary) {
  std::vector<Scored> scores;
  for (const Json* item : items) scores.push_back(scored_of(*item));
  const Detection detection(scores);
  const Confusion confusion = detection.confusion();
  summary["confusion"] = {{"passed", std::lround(confusion.passed)},
                          {"false_alarms", std::lround(confusion.false_alarms)},
                          {"missed", std::lround(confusion.missed)},
                          {"caught", std::lround(confusion.caught)}};
  if (!confusion.balanced_accuracy()) {
    summary["notes"].push_back(
        fmt::format("the labels are of one class only ({}), so what needs both is undefined; add "
                    "records of the other",
                    confusion.recall() ? "unsupported" : "supported"));
    return;
  }
  constexpr double least_step = 0.01;
  const std::vector<Detection::Cut> cuts = detection.cuts();
  double last = -1;
  for (const Detection::Cut& cut : cuts) {
    const double alarms = cut.confusion.false_alarm_rate().value_or(0);
    const double caught = cut.confusion.recall().value_or(0);
    if (alarms + caught < last + least_step && &cut != &cuts.back()) continue;
    summary["roc"].push_back({as_printed(alarms), as_printed(caught)});
    last = alarms + caught;
  }
  for (const Bin& bin : detection.balanced().bins()) {
    summary["reliability"].push_back({as_printed(bin.support), as_printed(bin.share_true),
                                      as_printed(bin.weight / static_cast<double>(items.size()))});
  }
}

void add_note(Json& summary, Items items, bool (*applies)(const Json&), const char* words) {
  const auto count = std::ranges::count_if(items, [&](const Json* item) { return applies(*item); });
  if (count > 0) summary["notes"].push_back(fmt::format("{} of {} {}", count, items.size(), words));
}

void add_notes(const std::string& task, Items items, Json& summary) {
  add_note(
      summary, items, [](const Json& item) { return item.contains("is_cut_off"); },
      "responses were cut off; raise --max-tokens");
  add_note(
      summary, items, [](const Json& item) { return item.contains("needs_judge"); },
      "responses count as incorrect against a long answer, whose paraphrases the rules miss; give "
      "--judge MODEL");
  if (is_of_detection(task))
    add_note(
        summary, items, [](const Json& item) { return item.at("support").is_null(); },
        "records have no claims, and count as passed");
  if (task == "responses")
    add_note(
        summary, items,
        [](const Json& item) { return !item.contains("spans") || !item.contains("claims"); },
        "records have no spans, and are left out of the span figures");
}

}  // namespace

bool has_failed(const Json& item) { return item.at("status") == "failed"; }

Json summary_of(const Evaluation& evaluation, const Evaluation* baseline,
                const SummaryOptions& options) {
  const std::vector<const Json*> items = sound_items(evaluation);
  const std::size_t failed = evaluation.items.size() - items.size();
  Json summary = {{"format", evaluation_format},
                  {"version", evaluation_version},
                  {"task", evaluation.task},
                  {"name", evaluation.name},
                  {"settings", evaluation.settings},
                  {"records", evaluation.items.size()},
                  {"failed", failed},
                  {"notes", Json::array()}};
  LongFormOptions long_form{.gamma = options.gamma};
  if (evaluation.task == "longform") {
    long_form.k = k_of(options.k, evaluation, baseline);
    summary["settings"].update({{"k", std::lround(long_form.k)}, {"gamma", long_form.gamma}});
  }
  const Sampler sampler(evaluation.task, long_form);
  summary["metrics"] =
      json_of(estimates_of(Sampler(sampler).sample_of(items), options.seed), failed);
  if (baseline) summary["baseline"] = comparison_of(evaluation, *baseline, sampler, options.seed);
  if (!evaluation.speed.is_null()) summary["speed"] = evaluation.speed;
  if (is_of_detection(evaluation.task)) add_detection(items, summary);
  add_notes(evaluation.task, items, summary);
  return summary;
}

}  // namespace assay
