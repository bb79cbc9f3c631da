#include "assay/check/belief/tree.h"

#include <algorithm>
#include <cmath>

namespace assay {
namespace {

// A true whole needs all parts true, and a false one spreads evenly over the other cases.
ByTruth message_of_parts(const std::vector<BeliefNode>& parts, const BeliefTables& tables) {
  double all_true = 1;
  double some_false = 0;
  for (const BeliefNode& part : parts) {
    const auto [if_true, if_false] = likelihood_of(part, tables);
    some_false = some_false * (if_true + if_false) + all_true * if_false;
    all_true *= if_true;
  }
  return {all_true, some_false / (std::exp2(parts.size()) - 1)};
}

ByTruth message_of(const BeliefNode& child, const BeliefTables& tables) {
  const auto [if_true, if_false] = likelihood_of(child, tables);
  const ByTruth chance = tables.transition.at(static_cast<std::size_t>(child.relation));
  return {std::lerp(if_false, if_true, chance.if_true),
          std::lerp(if_false, if_true, chance.if_false)};
}

}  // namespace

const char* name_of(Relation relation) {
  constexpr std::array names = {"equivalent", "implied", "implying", "contradicting", "part"};
  return names.at(static_cast<std::size_t>(relation));
}

std::size_t BeliefTables::bin_of(double score) {
  return std::ranges::upper_bound(bin_edges, score) - bin_edges.begin();
}

ByTruth likelihood_of(const BeliefNode& node, const BeliefTables& tables) {
  ByTruth belief = node.score ? tables.emission.at(BeliefTables::bin_of(*node.score)) : ByTruth();
  const auto take = [&](ByTruth message) {
    const double if_true = belief.if_true * message.if_true;
    const double if_false = belief.if_false * message.if_false;
    belief = {if_true / (if_true + if_false), if_false / (if_true + if_false)};
  };
  if (!node.children.empty() && node.children[0].relation == Relation::part) {
    take(message_of_parts(node.children, tables));
  } else {
    for (const BeliefNode& child : node.children) take(message_of(child, tables));
  }
  return belief;
}

double posterior_of(const BeliefNode& root, const BeliefTables& tables) {
  const auto [if_true, if_false] = likelihood_of(root, tables);
  return tables.prior * if_true / (tables.prior * if_true + (1 - tables.prior) * if_false);
}

}  // namespace assay
