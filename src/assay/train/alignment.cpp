#include "assay/train/alignment.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "assay/base/progress.h"
#include "assay/tensor/learn/learner.h"
#include "assay/train/dataset.h"

namespace assay {
namespace {

double length_of(std::span<const float> vector) {
  double squares = 0;
  for (const double value : vector) squares += value * value;
  return std::sqrt(squares);
}

struct Scored {
  std::vector<Example> examples;  // more than one for a long plain text
  std::vector<double> cosines;    // for each group, summed over the checkpoints by their weights
  double loss = 0;
};

class Scorer {
 public:
  Scorer(const TrainOptions& run, const AlignmentOptions& options)
      : run_(&run), model_(run), pool_(read_dataset(run.data, run, &model_)) {
    for (const std::string& file : options.targets)
      groups_.push_back(read_dataset({&file, 1}, run, &model_));
    for (const Item& item : pool_.items) {
      scored[item.place].examples.push_back(item.example);
      scored[item.place].cosines.resize(groups_.size());
    }
    Learner learner(model_.source.checkpoint(), run.learner);
    if (options.epochs == 0) score(learner, /*as_steps=*/false, 1);
    if (options.epochs > 0) warm_up(learner, options);
    for (auto& [place, each] : scored) {
      for (double& cosine : each.cosines) cosine /= total_weight_;
    }
  }

  std::map<std::string, Scored> scored;  // by place

 private:
  // Each epoch ends in a checkpoint, which weighs as its mean learning rate.
  void warm_up(Learner& learner, const AlignmentOptions& options) {
    const std::size_t size = pool_.items.size();
    const auto count =
        static_cast<std::size_t>(std::ceil(options.warmup_share * static_cast<double>(size)));
    std::vector<Example> examples;
    examples.reserve(count);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t drawn = random_index(run_->learner.seed, i, size);
      examples.push_back(pool_.items[(i * size + drawn) / count].example);
    }
    TrainOptions plan = *run_;
    plan.epochs = static_cast<double>(options.epochs);
    BatchOrder order(count, plan);
    const std::int64_t per_epoch = order.steps() / static_cast<std::int64_t>(options.epochs);
    double rates = 0;
    for (std::int64_t done = 0; done < order.steps(); ++done) {
      std::vector<Example> batch;
      for (const std::size_t index : order.batch(done)) batch.push_back(examples[index]);
      const double factor = run_->schedule.factor(done, order.steps());
      learner.update(batch, run_->rate * factor);
      rates += factor;
      if ((done + 1) % per_epoch == 0) score(learner, /*as_steps=*/true, std::exchange(rates, 0));
    }
  }

  void score(Learner& learner, bool as_steps, double weight) {
    Progress progress("Gradients");
    std::vector<Direction> directions(groups_.size());
    for (std::size_t group = 0; group < groups_.size(); ++group) {
      for (Item& item : groups_[group].items)
        directions[group].add(learner.gradient_of({&item.example, 1}, /*as_step=*/false).values);
    }
    double done = 0;
    for (auto& [place, each] : scored) {
      const Gradient gradient = learner.gradient_of(each.examples, as_steps);
      if (total_weight_ == 0) each.loss = gradient.loss;
      for (std::size_t group = 0; group < groups_.size(); ++group)
        each.cosines[group] += weight * directions[group].mean_cosine(gradient.values);
      ++done;
      progress.update(done / static_cast<double>(scored.size()), fmt::format("{} rows done", done));
    }
    total_weight_ += weight;
  }

  const TrainOptions* run_;
  BaseModel model_;
  Dataset pool_;
  std::vector<Dataset> groups_;
  double total_weight_ = 0;
};

}  // namespace

void Direction::add(std::span<const float> gradient) {
  const double length = length_of(gradient);
  sum_.resize(gradient.size());
  for (std::size_t i = 0; i < gradient.size() && length > 0; ++i) sum_[i] += gradient[i] / length;
  ++count_;
}

double Direction::mean_cosine(std::span<const float> gradient) const {
  const double length = length_of(gradient);
  const double product = std::inner_product(sum_.begin(), sum_.end(), gradient.begin(), 0.0);
  return length > 0 ? product / length / count_ : 0;
}

Rows aligned_rows(const TrainOptions& run, const AlignmentOptions& options, Drops& drops) {
  Rows rows = read_rows(run.data);
  const auto most = static_cast<std::size_t>(
      std::ceil(options.kept_share * static_cast<double>(rows.size()) - 1e-9));
  const std::map<std::string, Scored> scored = Scorer(run, options).scored;
  drops.sift(rows,
             [&](const Row& row) { return scored.contains(row.place) ? "" : "it is too long"; });
  std::vector<double> losses;
  losses.reserve(scored.size());
  for (const auto& [place, each] : scored) losses.push_back(each.loss);
  std::ranges::sort(losses);
  for (Row& row : rows) {
    const Scored& own = scored.at(row.place);
    row.fields.update({{"alignment", std::ranges::max(own.cosines)}, {"loss", own.loss}});
    const auto easier = std::ranges::lower_bound(losses, own.loss) - losses.begin();
    row.fields.emplace("difficulty",
                       static_cast<double>(easier) / static_cast<double>(losses.size()));
  }
  const auto alignment_of = [](const Row& row) { return row.fields.at("alignment").get<double>(); };
  std::ranges::stable_sort(rows, std::greater(), alignment_of);
  std::size_t taken = 0;
  drops.sift(rows, [&](const Row& row) {
    if (alignment_of(row) <= 0) return "its gradient points away from the targets";
    return ++taken > most ? "others are better aligned" : "";
  });
  return rows;
}

}  // namespace assay
