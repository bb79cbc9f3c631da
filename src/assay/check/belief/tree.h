// Belief-tree propagation (arXiv:2406.06950): statements with hidden truth values, and a score that
// was observed for each.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

namespace assay {

// Of a statement to its parent.
enum class Relation { equivalent, implied, implying, contradicting, part };

const char* name_of(Relation relation);

struct BeliefNode {
  std::string text;
  std::optional<double> score;
  Relation relation = Relation::equivalent;  // none for the root
  std::vector<BeliefNode> children;          // all parts, or none
};

// Something for each truth value.
struct ByTruth {
  double if_true = 1;
  double if_false = 1;
};

struct BeliefTables {
  static constexpr std::array<double, 4> bin_edges = {0.19, 0.39, 0.69, 0.89};

  double prior = 0.5;
  // The chance of a score in each bin, given the statement's truth.
  std::array<ByTruth, bin_edges.size() + 1> emission;
  // For each relation but `part`, the chance that the child is true, given the parent's truth.
  std::array<ByTruth, 4> transition = {{{1, 0}, {1, 0.5}, {0.5, 0}, {0, 0.5}}};

  static std::size_t bin_of(double score);
};

// In proportion to the chance of all the scores in a subtree, given its root's truth.
ByTruth likelihood_of(const BeliefNode& node, const BeliefTables& tables);

// That the root is true.
double posterior_of(const BeliefNode& root, const BeliefTables& tables);

}  // namespace assay
