#include "assay/data/preferences.h"

#include <algorithm>
#include <cmath>

#include "assay/base/error.h"
#include "assay/base/log.h"
#include "assay/reward/desirability.h"

namespace assay {
namespace {

constexpr double slack = 1e-9;

struct Candidate {
  const ScoredSample* sample;
  double score;
  double supported;
};

double number_in(const ScoredSample& sample, const char* path) {
  const Json* value = value_at(sample.scores, path);
  if (value && value->is_number()) return *value;
  throw Error(R"({}: it has no score "{}"; give --scores FILE, from an `assay reward` that has it)",
              sample.row.place, path);
}

Ranking ranking_of(const std::vector<Group>& groups, const PreferenceOptions& options) {
  const bool counts = !groups.empty() && value_at(groups[0][0].scores, "scores.claims") != nullptr;
  return options.by.value_or(counts ? Ranking::precision : Ranking::reward);
}

// With `keeps_faulty`, a sample that must not be taught stays, since it may still be the rejected.
std::vector<Candidate> candidates_in(const Group& group, Ranking by, bool keeps_faulty,
                                     Drops& drops) {
  std::vector<Candidate> candidates;
  for (const ScoredSample& sample : group) {
    if (!keeps_faulty && !sample.fault().empty()) {
      drops.add(sample.row, sample.fault());
    } else if (by == Ranking::reward) {
      candidates.push_back({&sample, number_in(sample, "reward"), 0});
    } else if (const double claims = number_in(sample, "scores.claims"); claims > 0) {
      const double supported = number_in(sample, "scores.supported");
      candidates.push_back({&sample, supported / claims, supported});
    } else {
      drops.add(sample.row, "it has no claims");
    }
  }
  return candidates;
}

using Pair = std::pair<const Candidate*, const Candidate*>;

// If there is none, the reason.
std::pair<Pair, std::string> best_pair(const std::vector<Candidate>& candidates,
                                       const PreferenceOptions& options) {
  std::vector<double> lengths;
  lengths.reserve(candidates.size());
  for (const Candidate& each : candidates)
    lengths.push_back(static_cast<double>(options.length_of(each.sample->completion().answer)));
  Pair best;
  double widest = -1;
  std::string reason = fmt::format("no two samples of its prompt differ by {}", options.margin);
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    for (std::size_t j = 0; j < candidates.size() && candidates[i].sample->fault().empty(); ++j) {
      const double margin = candidates[i].score - candidates[j].score;
      if (margin < options.margin - slack ||
          candidates[i].sample->response() == candidates[j].sample->response())
        continue;
      reason = "the samples of its prompt that differ enough are too unlike in length";
      const double gap = std::abs(1 - std::max(lengths[i], 1.0) / std::max(lengths[j], 1.0));
      if (gap > options.length_gap + slack || margin <= widest + slack) continue;
      best = {&candidates[i], &candidates[j]};
      widest = margin;
    }
  }
  return {best, best.first ? "another pair of its prompt is better" : reason};
}

double quantile_of(std::span<const ScoredSample* const> samples, double share) {
  std::vector<double> rewards;
  for (const ScoredSample* sample : samples) rewards.push_back(number_in(*sample, "reward"));
  std::ranges::sort(rewards);
  const auto below = static_cast<std::size_t>(
      std::max(0.0, std::ceil(share * static_cast<double>(rewards.size()) - slack)));
  if (below == 0) return -HUGE_VAL;
  // Where many share the best reward, none would be above the quantile.
  const bool is_best = rewards[below - 1] == rewards.back() && below < rewards.size();
  const auto first_tied = std::ranges::lower_bound(rewards, rewards[below - 1]);
  return is_best && first_tied != rewards.begin() ? *std::prev(first_tied) : rewards[below - 1];
}

bool is_labelled_desirable(const ScoredSample& sample) {
  const Json* label = value_at(sample.scores, "labels.desirable");
  if (label && label->is_boolean()) return *label;
  throw Error(
      "{}: it has no label; give --scores FILE from `assay reward --preset factalign`, or "
      "--quantile",
      sample.row.place);
}

}  // namespace

Rows best_of(const std::vector<Group>& groups, const PreferenceOptions& options, Drops& drops) {
  Rows lessons;
  const Ranking by = ranking_of(groups, options);
  for (const Group& group : groups) {
    const std::vector<Candidate> candidates = candidates_in(group, by, false, drops);
    if (candidates.empty()) continue;
    const Candidate& best = *std::ranges::max_element(candidates, {}, [](const Candidate& each) {
      return std::pair(each.score, each.supported);
    });
    for (const Candidate& other : candidates) {
      if (&other != &best) drops.add(other.sample->row, "another sample of its prompt is better");
    }
    lessons.push_back(lesson_about(best.sample->row));
    lessons.back().fields["completion"] = answer_turn(best.sample->response());
    lessons.back().fields["score"] = best.score;
  }
  return lessons;
}

Rows pairs_of(const std::vector<Group>& groups, const PreferenceOptions& options, Drops& drops) {
  Rows lessons;
  const Ranking by = ranking_of(groups, options);
  for (const Group& group : groups) {
    const auto candidates = candidates_in(group, by, by == Ranking::reward, drops);
    const auto [pair, reason] = best_pair(candidates, options);
    const auto [chosen, rejected] = pair;
    for (const Candidate& other : candidates) {
      if (&other != chosen && &other != rejected) drops.add(other.sample->row, reason);
    }
    if (!chosen) continue;
    lessons.push_back(lesson_about(chosen->sample->row));
    // TRL would take a field "margin" into the loss of a reward model.
    lessons.back().fields.update({{"chosen", answer_turn(chosen->sample->response())},
                                  {"rejected", answer_turn(rejected->sample->response())},
                                  {"score_chosen", chosen->score},
                                  {"score_rejected", rejected->score}});
  }
  return lessons;
}

Rows labels_of(const std::vector<Group>& groups, const PreferenceOptions& options, Drops& drops) {
  std::vector<const ScoredSample*> samples;
  for (const Group& group : groups) {
    for (const ScoredSample& sample : group) {
      if (sample.fault().empty()) samples.push_back(&sample);
      if (!sample.fault().empty()) drops.add(sample.row, sample.fault());
    }
  }
  const double threshold = options.quantile ? quantile_of(samples, *options.quantile) : 0;
  Rows lessons;
  std::size_t desirable = 0;
  for (const ScoredSample* sample : samples) {
    const bool label = options.quantile ? number_in(*sample, "reward") > threshold &&
                                              !is_looping(sample->completion().answer)
                                        : is_labelled_desirable(*sample);
    const Json* sentences = value_at(sample->scores, "labels.sentences");
    lessons.push_back(lesson_about(sample->row));
    lessons.back().fields.update({{"completion", answer_turn(sample->response())},
                                  {"label", label},
                                  {"sentences", sentences ? *sentences : Json::array()}});
    desirable += label ? 1 : 0;
  }
  const std::string count = fmt::format("{} of {} are desirable", desirable, lessons.size());
  if (!lessons.empty() && (desirable == 0 || desirable == lessons.size())) {
    log_warning(count + ", and KTO needs both kinds; give another --quantile, or another K");
  } else {
    log_note(count);
  }
  return lessons;
}

}  // namespace assay
