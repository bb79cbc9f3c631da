#include "assay/check/checker.h"

#include <algorithm>
#include <deque>
#include <utility>

#include "assay/base/error.h"
#include "assay/check/citations.h"
#include "assay/check/conflicts.h"
#include "assay/check/retrieval.h"
#include "assay/text/marks.h"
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
  Claim claim{.text = std::string(span.of(text)), .span = span};
  for (const Span mark : find_citations(text)) claim.citations.emplace_back(mark.of(text));
  return {.sentences = {span}, .claims = {std::move(claim)}};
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

// Takes the marks that are ids out of the claim's text, as the extractor did with the others.
std::vector<CitedItems::Target> cited_by(CheckedClaim& claim, std::vector<std::string> marks,
                                         const CitedItems& items) {
  for (std::string& mark : items.id_marks_in(claim.text)) {
    const std::size_t at = claim.text.find(mark);
    if (at == std::string::npos || claim.text.size() == mark.size()) continue;
    const std::size_t begin = scan::skip_back(claim.text, at, scan::is_space);
    claim.text.erase(begin, at + mark.size() - begin);
    marks.push_back(std::move(mark));
  }
  std::vector<CitedItems::Target> targets;
  for (const std::string& mark : marks) {
    for (CitedItems::Target& target : items.targets_of(mark)) {
      if (std::ranges::count(targets, target.mark, &CitedItems::Target::mark) == 0)
        targets.push_back(std::move(target));
    }
  }
  return targets;
}

}  // namespace

// A record whose claims are being judged.
struct Checker::Case {
  const Record* record;
  Result* result;
  Library context;
  CitedItems cited_items;
  Shelf shared;
  bool has_title;
  std::optional<std::string> error;
};

struct Checker::Task {
  Case* owner;
  CitingClaim citing;
};

Checker::Checker(std::unique_ptr<Extractor> extractor, std::unique_ptr<Verifier> verifier,
                 Library shared, std::vector<std::unique_ptr<Source>> sources)
    : extractor_(std::move(extractor)),
      verifier_(std::move(verifier)),
      shared_(std::move(shared)),
      sources_(std::move(sources)) {}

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
    // Of several titles, none need be the subject.
    const bool has_subject =
        record.titles.size() == 1 && record.titles[0].find(';') == std::string::npos;
    const std::string_view subject = has_subject ? record.titles[0] : std::string_view();
    responses.push_back(to_split ? Response{record.text, record.prompt, record.history, subject}
                                 : Response{});
  }
  std::vector<Extraction> extractions = extractor_->extract(responses);
  for (std::size_t i = 0; i < records.size(); ++i) {
    if (records[i].whole_claim) extractions[i] = as_one_claim(records[i].text);
  }
  return extractions;
}

bool Checker::knows_titles() const {
  return !shared_.documents().empty() || std::ranges::any_of(sources_, &Source::knows_titles);
}

void Checker::judge(std::span<const Task> tasks) const {
  std::vector<Query> queries;
  for (const auto& [owner, citing] : tasks)
    queries.push_back({citing.claim->text, owner->record->titles});
  const std::vector<Retrieved> retrieved = retrieve(sources_, queries);

  std::vector<OpenClaim> claims;
  std::vector<CitingClaim> citing;
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    Case& owner = *tasks[i].owner;
    owner.has_title = owner.has_title || retrieved[i].has_title;
    if (!owner.error) owner.error = retrieved[i].error;
    if (owner.error) continue;
    claims.push_back(
        {tasks[i].citing.claim, {{&owner.context}, owner.shared, {&retrieved[i].library}}});
    citing.push_back(tasks[i].citing);
  }
  give_verdicts(*verifier_, claims);
  compare_sources(*verifier_, claims);
  judge_citations(*verifier_, citing);
}

std::vector<Result> Checker::check_together(std::span<const Record> records,
                                            const OnProgress& on_progress) const {
  const std::vector<Extraction> extractions = extract(records);
  std::vector<Result> results(records.size());
  std::deque<Case> cases;
  std::vector<Task> tasks;
  for (std::size_t i = 0; i < records.size(); ++i) {
    const Record& record = records[i];
    results[i] = outline(record, extractions[i]);
    if (results[i].claims.empty()) continue;
    const Shelf shared{&shared_, shared_.titled(record.titles)};
    Case& owner = cases.emplace_back(Case{&record, &results[i],
                                          Library(record.context.value_or(std::vector<Document>())),
                                          CitedItems(record), shared, !shared.documents.empty()});
    for (std::size_t j = 0; j < results[i].claims.size(); ++j) {
      CheckedClaim& claim = results[i].claims[j];
      tasks.push_back(
          {&owner,
           {&claim, cited_by(claim, extractions[i].claims[j].citations, owner.cited_items)}});
    }
  }
  for (std::size_t done = 0; done < tasks.size();) {
    // A short rest joins the slice before it, to spare a small batch.
    const std::size_t left = tasks.size() - done;
    const std::size_t count = left < 2 * claims_at_once ? left : claims_at_once;
    judge(std::span(tasks).subspan(done, count));
    done += count;
    if (on_progress) on_progress(static_cast<double>(done) / static_cast<double>(tasks.size()));
  }
  for (const Case& owner : cases) {
    owner.result->title_fallback =
        !owner.record->titles.empty() && !owner.has_title && knows_titles();
    if (owner.error)
      *owner.result = failed(*owner.record, owner.record->place + ": " + *owner.error);
  }
  return results;
}

}  // namespace assay
