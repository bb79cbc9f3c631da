#include "assay/check/retrieval.h"

#include <algorithm>
#include <utility>

#include "assay/check/verdicts.h"
#include "assay/text/pieces.h"

namespace assay {
namespace {

// The verifier reads only the best few sentences of these, so more cost little.
constexpr std::size_t hits_per_query = 10;

void add_new(std::vector<Hit>& hits, std::vector<Document>& excerpts) {
  for (Hit& hit : hits) {
    const auto is_same = [&](const Document& other) {
      return other.source == hit.excerpt.source && other.text == hit.excerpt.text;
    };
    if (std::ranges::none_of(excerpts, is_same)) excerpts.push_back(std::move(hit.excerpt));
  }
}

}  // namespace

std::vector<Retrieved> retrieve(std::span<const std::unique_ptr<Source>> sources,
                                std::span<const Query> claims) {
  std::vector<Query> queries;
  std::vector<std::size_t> claim_of;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    for (const Span part : cut_into_pieces(claims[i].text, longest_claim_part)) {
      queries.push_back({std::string(part.of(claims[i].text)), claims[i].titles});
      claim_of.push_back(i);
    }
  }
  std::vector<Retrieved> retrieved(claims.size());
  std::vector<std::vector<Document>> excerpts(claims.size());
  for (const auto& source : sources) {
    std::vector<Found> results = source->search(queries, hits_per_query);
    for (std::size_t i = 0; i < results.size(); ++i) {
      Retrieved& own = retrieved[claim_of[i]];
      own.has_title = own.has_title || results[i].has_title;
      if (!own.error) own.error = results[i].error;
      add_new(results[i].hits, excerpts[claim_of[i]]);
    }
  }
  for (std::size_t i = 0; i < claims.size(); ++i)
    retrieved[i].library = Library(std::move(excerpts[i]));
  return retrieved;
}

}  // namespace assay
