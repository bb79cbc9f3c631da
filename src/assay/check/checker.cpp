#include "assay/check/checker.h"

#include <algorithm>
#include <utility>

#include "assay/base/error.h"
#include "assay/check/verdicts.h"
#include "assay/text/scan.h"
#include "assay/text/unicode.h"

namespace assay {
namespace {

// Enough to fill several batches, and few enough that progress moves within a long document.
constexpr std::size_t claims_at_once = 48;

Result failed(const Record& record, std::string error) {
  return {.id = record.id,
          .id_is_number = record.id_is_number,
          .status = Status::failed,
          .error = std::move(error)};
}

Extraction as_one_claim(std::string_view text) {
  const Span span = scan::trim(text, {0, text.size()});
  if (span.size() == 0) return {};
  return {.sentences = {span}, .claims = {{.text = std::string(span.of(text)), .span = span}}};
}

// The record's result, with claims that have no verdict yet.
Result outline(const Record& record, const Extraction& extraction) {
  if (record.error) return failed(record, *record.error);
  Result result{.id = record.id, .id_is_number = record.id_is_number, .status = Status::checked};
  if (extraction.claims.empty()) {
    result.status = extraction.abstained ? Status::abstained : Status::no_claims;
  }
  const CodePointIndex index(record.text);
  const auto in_code_points = [&](Span span) {
    return Span{index.at(span.begin), index.at(span.end)};
  };
  std::ranges::transform(extraction.sentences, std::back_inserter(result.sentences),
                         in_code_points);
  for (const Claim& claim : extraction.claims) {
    result.claims.push_back(
        {.text = claim.text, .span = in_code_points(claim.span), .sentence = claim.sentence});
  }
  return result;
}

}  // namespace

Checker::Checker(std::unique_ptr<Extractor> extractor, std::unique_ptr<Verifier> verifier,
                 Library shared)
    : extractor_(std::move(extractor)),
      verifier_(std::move(verifier)),
      shared_(std::move(shared)) {}

std::vector<Result> Checker::check(std::span<const Record> records,
                                   const OnProgress& on_progress) const {
  try {
    return check_together(records, on_progress);
  } catch (const Error& error) {
    if (records.size() == 1) return {failed(records[0], records[0].place + ": " + error.what())};
  }
  std::vector<Result> results;
  results.reserve(records.size());
  for (std::size_t i = 0; i < records.size(); ++i)
    results.push_back(check(records.subspan(i, 1))[0]);
  return results;
}

std::vector<Extraction> Checker::extract(std::span<const Record> records) const {
  std::vector<Response> responses;
  for (const Record& record : records) {
    const bool to_split = !record.error && !record.whole_claim;
    responses.push_back(
        to_split ? Response{record.text, record.prompt, record.history, record.title} : Response{});
  }
  std::vector<Extraction> extractions = extractor_->extract(responses);
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (records[i].whole_claim) extractions[i] = as_one_claim(records[i].text);
  }
  return extractions;
}

std::vector<Result> Checker::check_together(std::span<const Record> records,
                                            const OnProgress& on_progress) const {
  const std::vector<Extraction> extractions = extract(records);
  std::vector<Result> results(records.size());
  std::vector<Library> contexts(records.size());
  std::vector<OpenClaim> claims;
  for (std::size_t i = 0; i < records.size(); ++i) {
    results[i] = outline(records[i], extractions[i]);
    if (const auto& context = records[i].context; context && !results[i].claims.empty()) {
      contexts[i] = Library(*context);
    }
    for (CheckedClaim& claim : results[i].claims)
      claims.push_back({&claim, {&contexts[i], &shared_}});
  }
  for (std::size_t done = 0; done < claims.size();) {
    // A short rest joins the slice before it, to spare a small batch.
    const std::size_t left = claims.size() - done;
    const std::size_t count = left < 2 * claims_at_once ? left : claims_at_once;
    give_verdicts(*verifier_, std::span(claims).subspan(done, count));
    done += count;
    if (on_progress) on_progress(static_cast<double>(done) / static_cast<double>(claims.size()));
  }
  return results;
}

}  // namespace assay
