#include "assay/io/lenient_json.h"
#include "assay/report/json_values.h"
#include "assay/report/report.h"

namespace assay {
namespace {

using assay::json_of;

template <typename Value>
Json json_of(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json json_of(const Quote& quote, bool in_conflict) {
  Json entry = {{"source", quote.source}, {"span", json_of(quote.span)}, {"quote", quote.text}};
  if (!quote.title.empty()) entry["title"] = quote.title;
  if (quote.page > 0) entry["page"] = quote.page;
  if (in_conflict) entry["stance"] = quote.opposes ? "contradicts" : "supports";
  return entry;
}

Json json_of(const CheckedClaim& claim) {
  Json entry = {{"text", claim.text},         {"span", json_of(claim.span)},
                {"sentence", claim.sentence}, {"verdict", name_of(claim.verdict)},
                {"support", claim.support},   {"evidence", Json::array()}};
  for (const Quote& quote : claim.evidence)
    entry["evidence"].push_back(json_of(quote, claim.conflict));
  if (claim.conflict) entry["conflict"] = true;
  for (const Citation& citation : claim.citations) {
    entry["citations"].push_back({{"mark", citation.mark},
                                  {"source", json_of(citation.source)},
                                  {"status", name_of(citation.status)},
                                  {"support", json_of(citation.support)}});
  }
  return entry;
}

}  // namespace

std::string jsonl_line(const Result& result) {
  Json line = {{"status", name_of(result.status)},
               {"support", json_of(result.support())},
               {"sentences", Json::array()},
               {"claims", Json::array()}};
  for (const Span sentence : result.sentences) line["sentences"].push_back(json_of(sentence));
  for (const CheckedClaim& claim : result.claims) line["claims"].push_back(json_of(claim));
  const ClaimCounts counts = result.counts();
  line["scores"] = {{"claims", counts.total()},
                    {"supported", counts.supported},
                    {"contradicted", counts.contradicted},
                    {"unverifiable", counts.unverifiable},
                    {"precision", json_of(counts.precision())}};
  if (result.status == Status::failed) line["error"] = result.error;
  if (result.title_fallback) line["title_fallback"] = true;
  return line_with_id(result.id, result.id_is_number, line);
}

}  // namespace assay
