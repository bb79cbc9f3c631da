#include "assay/check/belief/tables.h"

#include <algorithm>

#include "assay/base/error.h"
#include "assay/io/json_file.h"
#include "assay/io/lenient_json.h"

namespace assay {
namespace {

constexpr const char* format_name = "assay-belief-tables";
constexpr int format_version = 1;
constexpr std::size_t bins = BeliefTables::bin_edges.size() + 1;

using Counts = std::array<ByTruth, bins>;

BeliefTables tables_from(const Counts& counts) {
  ByTruth totals{bins, bins};
  for (const auto& [if_true, if_false] : counts)
    totals = {totals.if_true + if_true, totals.if_false + if_false};
  BeliefTables tables;
  std::ranges::transform(counts, tables.emission.begin(), [&](ByTruth count) {
    return ByTruth{(count.if_true + 1) / totals.if_true, (count.if_false + 1) / totals.if_false};
  });
  return tables;
}

// The children's truth is hidden, so this is expectation maximisation. The logical value counts as
// two more children.
double share_true(const std::vector<ByTruth>& children, double logical) {
  constexpr int rounds = 200;
  double share = 0.5;
  for (int round = 0; round < rounds; ++round) {
    double expected = 2 * logical;
    for (const auto& [if_true, if_false] : children)
      expected += share * if_true / (share * if_true + (1 - share) * if_false);
    share = expected / static_cast<double>(children.size() + 2);
  }
  return share;
}

Json json_of(ByTruth pair) { return {{"if_true", pair.if_true}, {"if_false", pair.if_false}}; }

}  // namespace

BeliefTables published_belief_tables() {
  return {.emission = {{{30. / 252, 208. / 700},
                        {13. / 252, 67. / 700},
                        {25. / 252, 109. / 700},
                        {21. / 252, 94. / 700},
                        {163. / 252, 222. / 700}}}};
}

// The default verifier's counts; docs/belief-trees.md names the data.
BeliefTables default_belief_tables() {
  return tables_from({{{32, 141}, {17, 19}, {14, 22}, {34, 21}, {106, 20}}});
}

BeliefTables fit_belief_tables(std::span<const LabelledTree> trees) {
  Counts counts;
  counts.fill({0, 0});
  for (const auto& [root, is_true] : trees) {
    if (!root.score) continue;
    ByTruth& count = counts.at(BeliefTables::bin_of(*root.score));
    ++(is_true ? count.if_true : count.if_false);
  }
  BeliefTables tables = tables_from(counts);
  for (std::size_t relation = 0; relation < tables.transition.size(); ++relation) {
    std::array<std::vector<ByTruth>, 2> by_truth;
    for (const auto& [root, is_true] : trees) {
      for (const BeliefNode& child : root.children) {
        if (child.relation == static_cast<Relation>(relation))
          by_truth.at(is_true ? 1 : 0).push_back(likelihood_of(child, tables));
      }
    }
    ByTruth& chance = tables.transition.at(relation);
    chance = {share_true(by_truth[1], chance.if_true), share_true(by_truth[0], chance.if_false)};
  }
  return tables;
}

std::string belief_tables_as_json(const BeliefTables& tables) {
  Json json = {{"format", format_name}, {"version", format_version}, {"prior", tables.prior}};
  for (const ByTruth pair : tables.emission) json["emission"].push_back(json_of(pair));
  for (std::size_t i = 0; i < tables.transition.size(); ++i)
    json["transition"][name_of(static_cast<Relation>(i))] = json_of(tables.transition.at(i));
  return json.dump(2) + "\n";
}

BeliefTables read_belief_tables(const std::filesystem::path& path) {
  const Json json = read_json_file(path);
  if (!json.contains("format") || json.at("format") != format_name) {
    throw Error("{} does not hold belief tables; make them with `assay fit-beliefs`",
                path.string());
  }
  require_version(json, format_version, path.string());
  const auto chance_at = [&](const std::string& place, bool may_be_certain) {
    const Json::json_pointer pointer(place);
    const double value = json.contains(pointer) && json.at(pointer).is_number()
                             ? json.at(pointer).get<double>()
                             : -1;
    constexpr double least = 1e-9;
    if (may_be_certain ? value >= 0 && value <= 1 : value >= least && value <= 1 - least)
      return value;
    throw Error(
        "{}: {} must be a number {}; mend it, or make the file again with `assay fit-beliefs`",
        path.string(), place, may_be_certain ? "from 0 to 1" : "above 0 and below 1");
  };
  const auto pair_at = [&](const std::string& place, bool may_be_certain) {
    return ByTruth{chance_at(place + "/if_true", may_be_certain),
                   chance_at(place + "/if_false", may_be_certain)};
  };
  BeliefTables tables{.prior = chance_at("/prior", false)};
  for (std::size_t i = 0; i < bins; ++i)
    tables.emission.at(i) = pair_at(fmt::format("/emission/{}", i), false);
  if (json.at("emission").size() != bins)
    throw Error("{}: /emission must have {} bins; remove the others", path.string(), bins);
  for (std::size_t i = 0; i < tables.transition.size(); ++i)
    tables.transition.at(i) =
        pair_at(fmt::format("/transition/{}", name_of(static_cast<Relation>(i))), true);
  return tables;
}

}  // namespace assay
