#include "assay/data/traces.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "assay/base/error.h"
#include "assay/check/claims/grammar.h"
#include "assay/data/difficulty.h"
#include "assay/reward/submission.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"
#include "assay/text/term_sets.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t longest_quote = 400;

bool misquotes(const ScoredSample& sample) {
  static const Pattern quotation(R"(["“][^"“”]{1,2000}["”])");
  const Record record = query_of(sample.row);
  std::string given = record.prompt + "\n" + as_text(field(sample.row.fields, "claim"));
  for (const Document& document : record.context.value_or(std::vector<Document>()))
    given += "\n" + document.text;
  given = wording_of(given);
  const std::string thinking = sample.completion().thinking;
  for (std::string_view rest = thinking; const auto quote = quotation.find(rest);) {
    if (given.find(wording_of(quote->of(rest))) == std::string::npos) return true;
    rest.remove_prefix(quote->end);
  }
  return false;
}

std::string fault_of(const ScoredSample& sample) {
  if (!sample.fault().empty()) return sample.fault();
  if (!sample.completion(Form::tags).fault.empty()) return "it is malformed";
  if (!is_right(sample)) return "its answer is wrong";
  return misquotes(sample) ? "it quotes what the prompt does not say" : "";
}

std::string closest_sentence(const std::vector<Document>& evidence, const std::string& claim) {
  const std::vector<std::string> wanted = content_terms(claim);
  std::string best;
  std::size_t most = 0;
  for (const Document& document : evidence) {
    for (const Span sentence : split_sentences(document.text)) {
      const std::size_t count = count_shared(wanted, content_terms(sentence.of(document.text)));
      if (count <= most && !best.empty()) continue;
      most = count;
      best = scan::on_one_line(sentence.of(document.text));
    }
  }
  std::erase(best, '"');
  return best;
}

// Whether `quote` has each content word of `claim`. A small model learns a step for each word more
// easily than a list of the missing ones.
std::string word_checks(std::string_view claim, std::string_view quote) {
  const std::vector<std::string> known = content_terms(quote);
  std::vector<std::string> checks;
  for (const Span span : words_of(claim)) {
    const std::string_view word = span.of(claim);
    const std::vector<std::string> terms = content_terms(word);
    if (terms.empty() && !is_negated(word)) continue;
    const bool found = is_negated(word) ? is_negated(quote) : std::ranges::includes(known, terms);
    checks.push_back(fmt::format("{} {}", word, found ? "yes" : "no"));
  }
  return checks.empty() ? "none" : fmt::format("{}", fmt::join(checks, ", "));
}

const char* word_for(const VerdictLabel& label) {
  if (label.is_true) return "true";
  return label.verdict == Verdict::unverifiable ? "unknown" : "false";
}

}  // namespace

Rows right_traces(const std::vector<Group>& groups, std::size_t per_prompt, Drops& drops) {
  Rows lessons;
  for (const Group& group : groups) {
    const std::size_t full = lessons.size() + per_prompt;
    for (const ScoredSample& sample : group) {
      std::string fault = fault_of(sample);
      if (fault.empty() && lessons.size() == full) fault = "its prompt has enough traces";
      if (!fault.empty()) {
        drops.add(sample.row, fault);
        continue;
      }
      lessons.push_back(lesson_about(sample.row));
      lessons.back().fields["completion"] = answer_turn(sample.response());
    }
  }
  return lessons;
}

Rows traces_by_rules(const Rows& claims, Drops& drops) {
  Rows lessons;
  for (const Row& row : claims) {
    const std::string claim = as_text(&required_value(row, "claim"));
    const std::string given = as_text(&required_value(row, "label"));
    const std::optional<VerdictLabel> label = VerdictLabel::in(given);
    if (!label)
      throw Error(R"({}: the label "{}" is unknown; give "supported" or "unsupported")", row.place,
                  given);
    const std::string quote =
        closest_sentence(query_of(row).context.value_or(std::vector<Document>()), claim);
    if (quote.empty() || quote.size() > longest_quote) {
      drops.add(row, quote.empty() ? "it has no evidence" : "its sentence is too long to quote");
      continue;
    }
    lessons.push_back(lesson_about(row));
    lessons.back().fields["completion"] = answer_turn(
        fmt::format(R"(<think>The evidence says "{}" Words found: {}.</think><answer>{}</answer>)",
                    quote, word_checks(claim, quote), word_for(*label)));
  }
  return lessons;
}

}  // namespace assay
