#include "assay/reward/audit.h"

#include <algorithm>
#include <set>

#include "assay/text/terms.h"

namespace assay {
namespace {

// Facts are counted by the words that claims share with their evidence, each word once. Unlike a
// count of claims, that cannot be raised by splitting, rewording or adding words of one's own.
constexpr double terms_per_fact = 4;
constexpr std::size_t most_earlier_claims = 3;

// A supported claim.
struct SupportedClaim {
  const CheckedClaim* claim;
  Terms terms;                  // that it shares with its evidence, and the prompt lacks
  const char* waste = nullptr;  // why it earns nothing
};

Terms grounded_terms(const CheckedClaim& claim) {
  std::string quoted = claim.premise + "\n";
  for (const Quote& quote : claim.evidence) {
    if (!quote.opposes) quoted += quote.text + "\n";
  }
  return shared(telling_terms(claim.text), content_terms(quoted));
}

// A verifier tends to pass a true sentence with one false name or item in it.
bool has_stowaway(const CheckedClaim& claim, const Terms& asked) {
  if (claim.premise.empty()) return false;
  std::string read = claim.premise;
  for (const Quote& quote : claim.evidence) read += "\n" + quote.before + "\n" + quote.after;
  Terms known = content_terms(read);
  add_terms(known, asked);
  return names_something_new(claim.text, known) || lists_something_new(claim.text, known);
}

Task<> mark_off_question(std::vector<SupportedClaim>& candidates, const Topic& topic) {
  std::vector<SupportedClaim*> open;
  std::vector<Fact> facts;
  for (SupportedClaim& candidate : candidates) {
    if (candidate.waste != nullptr) continue;
    const auto share = [&](const Quote& quote) {
      return count_shared(candidate.terms, content_terms(quote.text));
    };
    open.push_back(&candidate);
    facts.push_back(
        {candidate.claim->text, &*std::ranges::max_element(candidate.claim->evidence, {}, share)});
  }
  const std::vector<bool> is_on_topic = co_await topic.covers(facts);
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (!is_on_topic[i]) open[i]->waste = "off the question";
  }
}

// The nearest few that have one of its quotes or words.
std::string said_before(std::span<const SupportedClaim> earlier, const SupportedClaim& candidate) {
  std::string said;
  std::size_t count = 0;
  for (auto other = earlier.rbegin(); other != earlier.rend() && count < most_earlier_claims;
       ++other) {
    if (other->waste != nullptr) continue;
    if (count_shared(other->terms, candidate.terms) == 0 &&
        other->claim->evidence[0].text != candidate.claim->evidence[0].text)
      continue;
    said.insert(0, other->claim->text + (said.empty() ? "" : " "));
    ++count;
  }
  return said;
}

Task<> mark_repeats(std::vector<SupportedClaim>& candidates, const Verifier& verifier) {
  Terms seen;
  std::vector<SupportedClaim*> open;
  std::vector<TextPair> pairs;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    SupportedClaim& candidate = candidates[i];
    if (candidate.waste != nullptr) continue;
    if (without(candidate.terms, seen).empty()) candidate.waste = "repeat";
    add_terms(seen, candidate.terms);
    const std::string said = said_before(std::span(candidates).first(i), candidate);
    if (candidate.waste != nullptr || said.empty()) continue;
    open.push_back(&candidate);
    pairs.push_back({said, candidate.claim->text});
  }
  const std::vector<Judgement> judgements = co_await verifier.ask(std::move(pairs));
  for (std::size_t i = 0; i < open.size(); ++i) {
    if (judgements[i].support >= 0.5) open[i]->waste = "repeat";
  }
}

class Tally {
 public:
  // False if it has counted these words before.
  bool is_first(const CheckedClaim& claim) {
    const bool is_new = wordings_.insert(wording_of(claim.text)).second;
    if (!is_new) add_filler(claim, "repeat");
    return is_new;
  }

  void add_filler(const CheckedClaim& claim, const char* why) {
    ++audit.filler;
    audit.outcomes.emplace_back(claim.text, why);
  }

  void add_unsupported(const CheckedClaim& claim) {
    ++(claim.verdict == Verdict::contradicted ? audit.contradicted : audit.unverifiable);
    audit.outcomes.emplace_back(claim.text, name_of(claim.verdict));
  }

  void add_aside(const CheckedClaim& claim, bool asserts) {
    if (!is_first(claim) || (!asserts && claim.verdict == Verdict::supported)) return;
    if (asserts) audit.is_refusal = false;
    if (claim.verdict == Verdict::contradicted ||
        (asserts && claim.verdict == Verdict::unverifiable)) {
      add_unsupported(claim);
    } else {
      add_filler(claim, "aside");
    }
  }

  void add_supported(const SupportedClaim& candidate, const Terms& asked) {
    const CheckedClaim& claim = *candidate.claim;
    if (candidate.waste != nullptr) {
      add_filler(claim, candidate.waste);
    } else {
      add_terms(earned_, candidate.terms);
      audit.facts = static_cast<double>(earned_.size()) / terms_per_fact;
      audit.outcomes.emplace_back(claim.text, "counts");
    }
    if (!has_stowaway(claim, asked)) return;
    ++audit.unverifiable;
    audit.outcomes.emplace_back(claim.text, "partly unverifiable");
  }

  Audit audit;

 private:
  std::set<std::string> wordings_;
  Terms earned_;
};

}  // namespace

Task<Audit> Auditor::audit(const Result& answer, std::span<const Aside> asides,
                           const Result& checked_asides) const {
  Tally tally;
  tally.audit.is_refusal = answer.status == Status::abstained;
  const Terms given = terms_given_by(answer.prompt);
  const bool is_english = language_of(answer.prompt).value_or(Language{"en"}).code == "en";
  std::vector<SupportedClaim> candidates;
  for (const CheckedClaim& claim : answer.claims) {
    if (!tally.is_first(claim)) continue;
    if (claim.verdict != Verdict::supported) {
      tally.add_unsupported(claim);
      continue;
    }
    SupportedClaim& candidate =
        candidates.emplace_back(&claim, without(grounded_terms(claim), given));
    if (candidate.terms.empty()) candidate.waste = "empty, or from the prompt";
    // The first may be a bare answer.
    if (is_english &&
        (is_string_of_keywords(claim.text) || (candidates.size() > 1 && is_fragment(claim.text))))
      candidate.waste = "only keywords";
  }
  co_await mark_off_question(candidates, topic);
  co_await mark_repeats(candidates, *verifier);

  const Terms asked = content_terms(answer.prompt);
  for (const SupportedClaim& candidate : candidates) tally.add_supported(candidate, asked);
  for (const CheckedClaim& claim : answer.irrelevant) tally.add_filler(claim, "off the question");
  for (std::size_t i = 0; i < asides.size(); ++i)
    tally.add_aside(checked_asides.claims.at(i), asides[i].asserts);
  co_return tally.audit;
}

}  // namespace assay
