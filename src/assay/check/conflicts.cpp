#include "assay/check/conflicts.h"

#include <algorithm>

#include "assay/evidence/ranking.h"

namespace assay {
namespace {

constexpr std::size_t most_accounts = 4;

std::vector<Shelf> accounts_to_hear(const OpenClaim& open) {
  std::size_t documents = 0;
  for (const Shelf& shelf : open.evidence) documents += shelf.library->documents().size();
  if (documents < 2) return {};
  std::vector<Shelf> accounts = close_accounts(open.evidence, open.claim->text, most_accounts);
  if (accounts.size() == 1) {
    const std::string& source = accounts[0].library->documents()[accounts[0].documents[0]].source;
    const auto is_its = [&](const Quote& quote) { return quote.source == source; };
    if (std::ranges::all_of(open.claim->evidence, is_its)) accounts.clear();
  }
  return accounts;
}

// `accounts` hold the verdicts of the sources alone, closest first.
void settle(CheckedClaim& claim, std::vector<CheckedClaim> accounts) {
  accounts.push_back(claim);
  const auto backer = std::ranges::find(accounts, Verdict::supported, &CheckedClaim::verdict);
  if (backer == accounts.end()) return;
  const auto opponent = std::ranges::find_if(accounts, [&](const CheckedClaim& account) {
    return account.verdict == Verdict::contradicted &&
           std::ranges::count(backer->evidence, account.evidence.at(0).source, &Quote::source) == 0;
  });
  if (claim.verdict == Verdict::supported && opponent == accounts.end()) return;
  claim = *backer;
  if (opponent == accounts.end()) return;
  claim.conflict = true;
  claim.evidence.push_back(opponent->evidence.at(0));
  claim.evidence.back().opposes = true;
}

}  // namespace

Task<> compare_sources(const Verifier& verifier, const OpenClaim& open) {
  std::vector<Shelf> shelves = accounts_to_hear(open);
  std::vector<CheckedClaim> accounts(shelves.size(), *open.claim);
  std::vector<OpenClaim> hearings;
  hearings.reserve(shelves.size());
  for (std::size_t i = 0; i < shelves.size(); ++i)
    hearings.push_back({&accounts[i], {std::move(shelves[i])}});
  co_await give_verdicts(verifier, hearings, Reading::sceptical);
  settle(*open.claim, std::move(accounts));
}

}  // namespace assay
