#include "assay/check/citations.h"

#include <algorithm>
#include <deque>
#include <map>

#include "assay/check/verdicts.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

// Claims, each judged against some of the items.
class Trials {
 public:
  // The verdict is there after run().
  const CheckedClaim& add(const std::string& text, std::span<const CitedItems::Target> targets) {
    OpenClaim open{&claims_.emplace_back(CheckedClaim{.text = text})};
    for (const auto& [mark, item] : targets) {
      if (!item) continue;
      if (!libraries_.contains(item)) libraries_.emplace(item, Library({*item}));
      open.evidence.push_back({&libraries_.at(item)});
    }
    waiting_.push_back(std::move(open));
    return claims_.back();
  }

  void run(const Verifier& verifier) {
    give_verdicts(verifier, waiting_);
    waiting_.clear();
  }

 private:
  std::map<const Document*, Library> libraries_;
  std::deque<CheckedClaim> claims_;
  std::vector<OpenClaim> waiting_;
};

bool is_quoted(const Document& item, const CheckedClaim& trial) {
  const Span span{item.start.code_point, item.start.code_point + count_code_points(item.text)};
  return std::ranges::any_of(trial.evidence, [&](const Quote& quote) {
    return quote.source == item.source && quote.span.begin >= span.begin &&
           quote.span.end <= span.end;
  });
}

Citation citation_of(const CitedItems::Target& target, const CheckedClaim& trial) {
  if (!target.item) return {.mark = target.mark, .status = CitationStatus::dangling};
  return {
      .mark = target.mark,
      .source = target.item->source,
      .status = trial.verdict == Verdict::supported ? CitationStatus::ok : CitationStatus::wrong,
      .support = trial.support};
}

}  // namespace

void judge_citations(const Verifier& verifier, std::span<const CitingClaim> claims) {
  Trials trials;
  std::vector<const CheckedClaim*> alone;
  for (const auto& [claim, targets] : claims) {
    for (const auto& target : targets) alone.push_back(&trials.add(claim->text, {&target, 1}));
  }
  trials.run(verifier);

  std::vector<std::pair<const CitingClaim*, const CheckedClaim*>> together;
  auto trial = alone.begin();
  for (const CitingClaim& citing : claims) {
    std::vector<Citation>& citations = citing.claim->citations;
    for (const auto& target : citing.targets) citations.push_back(citation_of(target, **trial++));
    const auto count = [&](CitationStatus status) {
      return std::ranges::count(citations, status, &Citation::status);
    };
    if (count(CitationStatus::ok) == 0 && count(CitationStatus::wrong) > 1) {
      together.emplace_back(&citing, &trials.add(citing.claim->text, citing.targets));
    }
  }
  trials.run(verifier);
  for (const auto& [citing, joint] : together) {
    for (std::size_t i = 0; i < citing->targets.size() && joint->verdict == Verdict::supported;
         ++i) {
      const CitedItems::Target& target = citing->targets[i];
      if (target.item && is_quoted(*target.item, *joint))
        citing->claim->citations[i] = citation_of(target, *joint);
    }
  }
}

}  // namespace assay
