#include <nlohmann/json.hpp>

#include "assay/report/report.h"

namespace assay {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(Span span) { return Json::array({span.begin, span.end}); }

Json json_of(std::optional<double> value) { return value ? Json(*value) : Json(); }

Json json_of(const CheckedClaim& claim) {
  Json evidence = Json::array();
  for (const Quote& quote : claim.evidence) {
    evidence.push_back(
        {{"source", quote.source}, {"span", json_of(quote.span)}, {"quote", quote.text}});
  }
  return {{"text", claim.text},         {"span", json_of(claim.span)},
          {"sentence", claim.sentence}, {"verdict", name_of(claim.verdict)},
          {"support", claim.support},   {"evidence", evidence}};
}

std::string dump(const Json& value) {
  // A file's name, in an id or a message, need not be UTF-8.
  return value.dump(-1, ' ', /*ensure_ascii=*/false, Json::error_handler_t::replace);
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
  // A number goes out as it came in, however many digits it has.
  const std::string id = result.id_is_number ? result.id : dump(result.id);
  return "{\"id\":" + id + "," + dump(line).substr(1) + "\n";
}

}  // namespace assay
