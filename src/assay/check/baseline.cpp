#include "assay/check/baseline.h"

#include "assay/text/pattern.h"

namespace assay {
namespace {

std::string key_of(const Result& result) {
  if (!is_place(result.id) || (result.prompt.empty() && result.text.empty()))
    return "id " + result.id;
  return result.prompt.empty() ? "text " + result.text : "prompt " + result.prompt;
}

}  // namespace

bool is_place(const std::string& id) {
  static const Pattern place(
      R"((?:\.[a-z0-9]{1,8}|^stdin|^/dev/fd/[0-9]{1,4}):[0-9]{1,12}(?:#[0-9]{1,12}){0,2}$)");
  return place.occurs_in(id);
}

void Baseline::add(const Result& earlier) {
  Earlier kept{.has_failed = earlier.status == Status::failed};
  for (const CheckedClaim& claim : earlier.claims) {
    if (claim.verdict == Verdict::supported) {
      kept.supported.insert(claim.text);
    } else {
      kept.unsupported.insert(claim.text);
    }
  }
  by_key_[key_of(earlier)].push_back(std::move(kept));
}

void Baseline::compare(Result& result) {
  Earlier earlier;
  if (const auto found = by_key_.find(key_of(result));
      found != by_key_.end() && !found->second.empty()) {
    earlier = std::move(found->second.front());
    found->second.pop_front();
  }
  std::size_t unsupported = 0;
  bool lost_support = false;
  for (CheckedClaim& claim : result.claims) {
    claim.is_new = claim.verdict != Verdict::supported && !earlier.unsupported.contains(claim.text);
    if (claim.verdict != Verdict::supported) ++unsupported;
    lost_support = lost_support || (claim.is_new && earlier.supported.contains(claim.text));
  }
  const bool has_failed = result.status == Status::failed;
  const bool did_fail = earlier.has_failed || !earlier.unsupported.empty();
  if (result.claims.empty() && !has_failed && (did_fail || !earlier.supported.empty())) {
    // A refusal mends a false answer, and silence does not. Either loses a true one.
    result.change = result.status == Status::abstained ? Change::fixed : Change::still_fails;
    if (!did_fail) result.change = Change::newly_fails;
    return;
  }
  if (unsupported == 0 && !has_failed) {
    result.change = did_fail ? Change::fixed : Change::passes;
    return;
  }
  // A model words its answer anew each time, so a new wording alone is no new fault.
  const bool is_worse = lost_support || unsupported > earlier.unsupported.size() ||
                        (has_failed && !earlier.has_failed);
  result.change = is_worse ? Change::newly_fails : Change::still_fails;
}

std::size_t Baseline::left_over() const {
  std::size_t count = 0;
  for (const auto& [key, earlier] : by_key_) count += earlier.size();
  return count;
}

}  // namespace assay
