#include "assay/tensor/nn/blocks.h"

#include <cmath>

namespace assay {
namespace {

States one_token_each(const States& all, bool last) {
  States picked;
  std::vector<std::int64_t> rows;
  for (const Segment& segment : all.segments) {
    const std::int64_t token = last ? segment.count - 1 : 0;
    picked.segments.push_back({std::ssize(rows), 1, segment.position + token});
    rows.push_back(segment.offset + token);
  }
  picked.rows = select_rows(all.rows, rows);
  return picked;
}

}  // namespace

States States::first_tokens() const { return one_token_each(*this, /*last=*/false); }
States States::last_tokens() const { return one_token_each(*this, /*last=*/true); }

States AttentionBlock::forward(const States& x, const States& memory,
                               const RelativeTables& relative) const {
  // A score is the sum of up to three products, and the scale keeps its variance at one.
  const int products = 1 + (relative.keys.defined() ? 1 : 0) + (relative.queries.defined() ? 1 : 0);
  const std::int64_t head_size = x.rows.size(1) / heads;
  const AttentionLayout layout{.queries = x.segments,
                               .keys = memory.segments,
                               .heads = heads,
                               .scale = 1 / std::sqrt(static_cast<float>(head_size * products)),
                               .causal = causal};
  const auto attended =
      (tuned ? tuned::attention : plain::attention)(query.forward(x.rows), key.forward(memory.rows),
                                                    value.forward(memory.rows), layout, relative);
  return {norm.forward(output.forward(attended), x.rows), x.segments};
}

States FeedForwardBlock::forward(const States& x) const {
  return {norm.forward(down.forward(up.forward(x.rows, activation)), x.rows), x.segments};
}

}  // namespace assay
