#include "assay/tensor/learn/packing.h"

#include <algorithm>
#include <map>
#include <numeric>

namespace assay {
namespace {

using std::int64_t;
using Ids = std::span<const int64_t>;

// Nothing reads what follows.
Ids computed_ids(const Sample& sample) {
  const Ids ids = sample.tokens.ids;
  if (sample.scored_token) return ids.first(*sample.scored_token + 1);
  return sample.is_target.empty() ? ids : ids.first(ids.size() - 1);
}

// Tokens that its members have in common, after those of its parent.
struct Branch {
  std::vector<std::size_t> members;
  std::size_t from = 0;
  std::size_t to = 0;
  std::size_t parent = 0;  // if `from` is not 0
};

// What follows `branch`: a branch for each token that comes next in a member.
std::vector<Branch> forks_of(const Branch& branch, std::size_t index, std::span<const Ids> all) {
  // Plain attention to a prefix needs a mask with a value for each pair of tokens.
  constexpr std::size_t largest_mask = 4 << 20;
  std::map<int64_t, std::vector<std::size_t>> by_next;
  for (const std::size_t member : branch.members) {
    if (all[member].size() > branch.to) by_next[all[member][branch.to]].push_back(member);
  }
  std::vector<Branch> forks;
  for (auto& [next, members] : by_next) {
    Ids common = all[members[0]];
    for (const std::size_t member : members)
      common = {common.begin(), std::ranges::mismatch(common, all[member]).in1};
    const bool starts_anew = (common.size() - branch.to) * common.size() > largest_mask;
    forks.push_back({std::move(members), starts_anew ? 0 : branch.to, common.size(), index});
  }
  return forks;
}

// Parents come first.
std::vector<Branch> tree_of(std::span<const Ids> all) {
  Branch root{.members = std::vector<std::size_t>(all.size())};
  std::iota(root.members.begin(), root.members.end(), 0);
  std::vector<Branch> tree = forks_of(root, 0, all);
  for (std::size_t i = 0; i < tree.size(); ++i)
    std::ranges::move(forks_of(tree[i], i, all), std::back_inserter(tree));
  return tree;
}

template <typename Samples>
std::vector<Ids> ids_of(const Samples& samples) {
  std::vector<Ids> all;
  all.reserve(samples.size());
  for (const Sample* sample : samples) all.push_back(computed_ids(*sample));
  return all;
}

template <typename Samples>
std::size_t size_of(const Samples& samples) {
  const std::vector<Ids> all = ids_of(samples);
  std::size_t size = 0;
  // An encoder's tokens attend to later ones too, so none is shared.
  if (!samples.empty() && !samples[0]->right_outputs.empty()) {
    for (const Ids ids : all) size += ids.size();
    return size;
  }
  for (const Branch& branch : tree_of(all)) size += branch.to - branch.from;
  return size;
}

}  // namespace

std::size_t packed_size(const Example& example) {
  std::vector<const Sample*> group;
  for (const Sample& sample : example) group.push_back(&sample);
  return size_of(group);
}

std::vector<Part> parts_of(std::span<Example> examples, std::size_t tokens,
                           const std::function<bool(const Sample&)>& is_wanted) {
  std::vector<Part> parts;
  const auto add = [&](std::span<Sample* const> group) {
    Part joined = parts.empty() ? Part() : parts.back();
    joined.samples.insert(joined.samples.end(), group.begin(), group.end());
    if (parts.empty() || size_of(joined.samples) > tokens)
      parts.push_back({{group.begin(), group.end()}});
    else
      parts.back() = std::move(joined);
  };
  for (Example& example : examples) {
    std::vector<Sample*> group;
    for (Sample& sample : example) {
      if (is_wanted && !is_wanted(sample)) continue;
      group.push_back(&sample);
      // A long prompt is worth a pass that is over the limit by as much.
      if (!is_wanted || group.size() == 1 || size_of(group) < tokens + sample.first_target())
        continue;
      add(std::span(group).first(group.size() - 1));
      group = {&sample};
    }
    if (!group.empty()) add(group);
  }
  return parts;
}

Packed pack(const Part& part) {
  Packed packed;
  DecoderBatch& batch = packed.batch;
  const std::vector<Ids> all = ids_of(part.samples);
  std::vector<std::vector<int64_t>> rows(all.size());  // of each sample's tokens
  for (const auto& [members, from, to, parent] : tree_of(all)) {
    for (const std::size_t member : members) {
      rows[member].resize(to);
      std::ranges::generate(std::span(rows[member]).subspan(from),
                            [row = std::ssize(batch.ids)]() mutable { return row++; });
    }
    batch.add(all[members[0]].subspan(from, to - from), static_cast<int64_t>(from), {});
    batch.layout.sequences.back().prefix = parent;
  }

  std::map<std::pair<int64_t, int64_t>, int64_t> places;
  const auto want = [&](int64_t row, int64_t target) {
    const auto [place, is_new] = places.emplace(std::pair(row, target), std::ssize(places));
    packed.places.push_back(place->second);
    if (!is_new) return;
    batch.wanted.push_back(row);
    packed.targets.push_back(target);
  };
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Sample& sample = *part.samples[i];
    if (sample.scored_token) {
      want(rows[i].back(), 0);
      continue;
    }
    for (std::size_t token = 1; token < sample.is_target.size(); ++token) {
      if (sample.is_target[token]) want(rows[i][token - 1], sample.tokens.ids[token]);
    }
  }
  return packed;
}

}  // namespace assay
