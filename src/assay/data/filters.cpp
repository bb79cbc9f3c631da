#include "assay/data/filters.h"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "assay/base/error.h"
#include "assay/base/hash.h"
#include "assay/base/log.h"
#include "assay/data/condition.h"
#include "assay/data/samples.h"
#include "assay/data/similar_texts.h"
#include "assay/io/ascii.h"
#include "assay/judge/traces.h"
#include "assay/reward/submission.h"
#include "assay/tensor/rollout/sampler.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

// A test text of this many words counts as leaked wherever it stands whole.
constexpr std::size_t leaked_run = 8;

// The first is what the row is about, and any other its evidence.
std::vector<std::string> texts_of(const Row& row, const FilterOptions& options) {
  std::vector<std::string> texts;
  texts.reserve(options.texts.size());
  for (const std::string& name : options.texts)
    texts.push_back(flat_text(&required_value(row, name)));
  if (!texts.empty()) return texts;
  const Record record = query_of(row);
  const Json* claim = field(row.fields, "claim");
  if (!claim) return {record.prompt};
  texts = {as_text(claim), ""};
  for (const Document& document : record.context.value_or(std::vector<Document>()))
    texts[1] += document.text + "\n";
  return texts;
}

std::string fault_of(const Row& row, const FilterOptions& options) {
  for (const std::string& name : options.required) {
    if (scan::trim(flat_text(value_at(row.fields, name))).empty())
      return fmt::format(R"(its "{}" is blank)", name);
  }
  if (options.has_label && !VerdictLabel::in(as_text(field(row.fields, "label"))))
    return "its label is unknown";
  if (options.has_tags) {
    const Json* completion = field(row.fields, "completion");
    const std::string text = completion ? flat_text(completion) : ScoredSample{row}.response();
    if (!read_completion(text, Form::tags).fault.empty()) return "it is malformed";
  }
  if (options.least_words == 0 && options.most_words == 0) return "";
  std::size_t words = 0;
  for (const std::string& text : texts_of(row, options)) words += count_words(text);
  if (words < options.least_words) return fmt::format("it has under {} words", options.least_words);
  const bool is_long = options.most_words > 0 && words > options.most_words;
  return is_long ? fmt::format("it has over {} words", options.most_words) : "";
}

// `reason_of` takes a row's number, and gives a reason with its detail.
template <typename ReasonOf>
void sift_by_number(Rows& rows, Drops& drops, const ReasonOf& reason_of) {
  Rows kept;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const auto [reason, detail] = reason_of(i);
    if (reason.empty()) kept.push_back(rows[i]);
    if (!reason.empty()) drops.add(rows[i], reason, detail);
  }
  rows = std::move(kept);
}

using Reason = std::pair<std::string, std::string>;

void drop_overlaps(Rows& rows, const FilterOptions& options, Drops& drops) {
  const Rows tests = read_rows(options.excluded, RecordKind::query);
  std::vector<Shingles> texts;
  std::vector<Shingles> runs;
  for (const Rows* each : {static_cast<const Rows*>(&rows), &tests}) {
    for (const Row& row : *each) {
      // A test set need not have the user's fields.
      const Json* own = options.texts.empty() ? nullptr : value_at(row.fields, options.texts[0]);
      const std::string text = own ? flat_text(own) : texts_of(row, {})[0];
      texts.push_back(shingles_of(text));
      runs.push_back(shingles_of(text, leaked_run));
    }
  }
  SimilarTexts similar(texts, options.similarity);
  std::unordered_multimap<std::uint64_t, std::size_t> by_first_run;
  for (std::size_t i = rows.size(); i < texts.size(); ++i) {
    similar.add(i);
    by_first_run.emplace(runs[i][0], i);
  }
  sift_by_number(rows, drops, [&](std::size_t i) -> Reason {
    std::vector<std::size_t> found = similar.like(i);
    for (const std::uint64_t run : runs[i]) {
      for (auto [test, end] = by_first_run.equal_range(run); test != end; ++test) {
        if (std::ranges::includes(runs[i], runs[test->second])) found.push_back(test->second);
      }
    }
    if (found.empty()) return {};
    return {"it overlaps a test set", tests[found[0] - rows.size()].place};
  });
}

void drop_duplicates(Rows& rows, const FilterOptions& options, Drops& drops) {
  std::vector<Shingles> firsts;
  std::vector<std::vector<Shingles>> rests(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::vector<std::string> texts = texts_of(rows[i], options);
    firsts.push_back(shingles_of(texts[0]));
    for (const std::string& text : std::span(texts).subspan(1))
      rests[i].push_back(shingles_of(text));
  }
  const auto label_of = [&](std::size_t i) { return as_text(field(rows[i].fields, "label")); };
  const auto is_alike = [&](const Shingles& one, const Shingles& other) {
    return jaccard_of(one, other) >= options.similarity;
  };
  SimilarTexts similar(firsts, options.similarity);
  sift_by_number(rows, drops, [&](std::size_t i) -> Reason {
    for (const std::size_t other : similar.like(i)) {
      if (label_of(i) != label_of(other) || !std::ranges::equal(rests[i], rests[other], is_alike))
        continue;
      const bool is_same = firsts[i] == firsts[other] && rests[i] == rests[other];
      return {is_same ? "it is a duplicate" : "it is a near-duplicate", rows[other].place};
    }
    similar.add(i);
    return {};
  });
}

void apply_cap(Rows& rows, const std::string& cap, Drops& drops) {
  const std::size_t equals = std::min(cap.find('='), cap.size());
  const auto most = ascii::parse<std::size_t>(cap.substr(std::min(equals + 1, cap.size())));
  if (!most || *most == 0) throw Error("--cap {}: give a field and a count, as in title=5", cap);
  const std::string name = cap.substr(0, equals);
  std::map<std::string, std::size_t> counts;
  drops.sift(rows, [&](const Row& row) {
    const bool is_beyond = ++counts[flat_text(&required_value(row, name))] > *most;
    return is_beyond ? fmt::format(R"(its "{}" has {} already)", name, count_of(*most, "row")) : "";
  });
}

// The first field is evened out, within each value of the others.
void balance(Rows& rows, std::span<const std::string> names, Drops& drops) {
  const auto cell_of = [&](const Row& row) {
    std::pair<std::string, std::string> cell = {"", flat_text(&required_value(row, names[0]))};
    for (const std::string& name : names.subspan(1))
      cell.first += flat_text(&required_value(row, name)) + '\0';
    return cell;
  };
  std::map<std::string, std::map<std::string, std::size_t>> counts;
  for (const Row& row : rows) {
    const auto [band, value] = cell_of(row);
    ++counts[band][value];
  }
  std::map<std::string, std::size_t> fewest;
  for (const auto& [band, values] : counts)
    fewest[band] = std::ranges::min(std::views::values(values));
  std::map<std::pair<std::string, std::string>, std::size_t> taken;
  drops.sift(rows, [&](const Row& row) {
    const auto cell = cell_of(row);
    const bool is_beyond = ++taken[cell] > fewest[cell.first];
    return is_beyond ? fmt::format(R"(its "{}" is too common)", names[0]) : "";
  });
}

// Of the fields "a,b,c", the first that the row has.
const Json& first_value(const Row& row, std::string_view paths) {
  for (std::size_t comma = paths.find(','); comma != std::string_view::npos;
       comma = paths.find(',')) {
    if (const Json* value = value_at(row.fields, paths.substr(0, comma))) return *value;
    paths.remove_prefix(comma + 1);
  }
  return required_value(row, paths);
}

}  // namespace

Rows filtered(Rows rows, const FilterOptions& options, Drops& drops) {
  drops.sift(rows, [&](const Row& row) { return fault_of(row, options); });
  for (const std::string& text : options.conditions) {
    const Condition condition(text);
    drops.sift(rows, [&](const Row& row) {
      return condition.holds_for(row) ? "" : "it fails --where " + text;
    });
  }
  if (!options.excluded.empty()) drop_overlaps(rows, options, drops);
  if (options.is_unique) drop_duplicates(rows, options, drops);
  for (const std::string& cap : options.caps) apply_cap(rows, cap, drops);
  if (!options.balanced.empty()) balance(rows, options.balanced, drops);
  return rows;
}

Rows sampled(Rows rows, const SampleOptions& options, Drops& drops) {
  const double from = options.part.first;
  const double to = options.part.second;
  if (from >= to) throw Error("--part takes the lower bound first; give it as in --part 0,0.8");
  drops.sift(rows, [&](const Row& row) {
    const double place = random_fraction(hash64(flat_text(&first_value(row, options.by))), 0);
    return place >= from && place < to ? "" : "it is in another --part";
  });
  shuffle(rows, options.seed);
  if (options.count == 0) return rows;
  if (!rows.empty() && rows.size() < options.count)
    log_warning(
        fmt::format("there are only {} of the {} rows asked for", rows.size(), options.count));
  std::size_t taken = 0;
  drops.sift(rows, [&](const Row&) {
    return ++taken > options.count ? fmt::format("it is beyond -n {}", options.count) : "";
  });
  return rows;
}

}  // namespace assay
