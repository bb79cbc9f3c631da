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

void compare_sources(const Verifier& verifier, std::span<const OpenClaim> claims) {
  std::vector<std::vector<CheckedClaim>> accounts(claims.size());
  std::vector<OpenClaim> hearings;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    std::vector<Shelf> shelves = accounts_to_hear(claims[i]);
    accounts[i].assign(shelves.size(), *claims[i].claim);
    for (std::size_t j = 0; j < shelves.size(); ++j)
      hearings.push_back({&accounts[i][j], {std::move(shelves[j])}});
  }
  give_verdicts(verifier, hearings, Reading::sceptical);
  for (std::size_t i = 0; i < claims.size(); ++i) settle(*claims[i].claim, std::move(accounts[i]));
}

}  // namespace assay
