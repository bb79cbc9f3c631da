#include "assay/check/claims/rules.h"

#include <algorithm>
#include <utility>

#include "assay/check/claims/bare_answer.h"
#include "assay/check/claims/grammar.h"
#include "assay/check/claims/referents.h"
#include "assay/check/claims/statement.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"
#include "assay/text/units.h"

namespace assay {
namespace {

// Every item repeats its lead-in, so a longer one is a claim of its own.
constexpr std::size_t longest_lead_in = 400;

const Pattern source_list("(?:sources?|references?|citations?|bibliography|further reading):?$");
const Pattern pointing_ahead(
    "(?:,? (?:as follows|the following|(?:you [a-z ]{1,16})?follow (?:these|the following) "
    "(?:\\w{1,12} )?steps))?[:：]?$");

bool ends_in_colon(std::string_view text) { return text.ends_with(':') || text.ends_with("："); }

std::string joined(std::string_view lead_in, std::string_view item) {
  const std::string_view stem =
      lead_in.substr(0, pointing_ahead.find(lead_in).value_or(Span{}).begin);
  return std::string(stem) + ": " + std::string(item);
}

class ClaimReader {
 public:
  explicit ClaimReader(const Response& response)
      : units_(read_units(response.text)),
        question_(question_in(response.prompt)),
        lead_ins_(units_.size()),
        is_lead_in_(units_.size()) {
    for (const std::string_view text : {response.title, response.history, response.prompt}) {
      for (const Span sentence : split_sentences(text)) note_earlier(sentence.of(text));
    }
    question_ = question_.empty() ? "" : named_in_question(question_);
    for (const Unit& unit : units_) {
      if (unit.lead_in) is_lead_in_[*unit.lead_in] = true;
    }
  }

  Extraction read() && {
    for (std::size_t i = 0; i < units_.size(); ++i) {
      extraction_.sentences.push_back(units_[i].span);
      take(i);
    }
    extraction_.abstained = declined_ && extraction_.claims.empty();
    return std::move(extraction_);
  }

 private:
  void note_earlier(std::string_view sentence) {
    if (subject_of(sentence).empty() || sentence.ends_with('?')) {
      referents_.note_topic(sentence);
    } else {
      referents_.resolve(sentence);
    }
  }

  // "When did she die?" asks about someone from an earlier turn.
  std::string named_in_question(const std::string& question) {
    static const Pattern pronoun("\\b(?:he|she|it|they|his|its|their)\\b");
    const auto word = pronoun.find(question);
    if (!word || !names_in(question.substr(0, word->begin)).empty()) return question;
    const std::string tail = question.substr(word->begin, question.rfind('?') - word->begin);
    return question.substr(0, word->begin) + scan::on_one_line(referents_.resolve(tail + " ")) +
           "?";
  }

  bool is_under_source_list(const Unit& unit) const {
    const auto names_sources = [&](std::optional<std::size_t> above) {
      return above && source_list.opens(units_[*above].text);
    };
    return names_sources(unit.lead_in) || (unit.starts_item && names_sources(unit.heading));
  }

  // A heading is a claim if it is a whole sentence, or if it is all that there is.
  bool is_only_label(std::size_t index) const {
    const Unit& unit = units_[index];
    if (unit.kind != UnitKind::heading || units_.size() == 1) return false;
    const bool heads_table =
        index + 1 < units_.size() && units_[index + 1].kind == UnitKind::table_row;
    return heads_table || words_of(unit.text).size() < 4 || subject_of(unit.text).empty();
  }

  void take(std::size_t index) {
    const Unit& unit = units_[index];
    if (unit.kind == UnitKind::code || is_under_source_list(unit) || source_list.opens(unit.text))
      return;
    const Statement statement = read_statement(unit.text);
    declined_ = declined_ || statement.declines;
    if (is_only_label(index)) {
      lead_ins_[index] = {statement.text, /*for_fragments_only=*/true};
      if (words_of(unit.text).size() > 1) referents_.note_topic(unit.text);
      return;
    }
    if (statement.text.empty()) return;

    const std::string text = standing_alone(unit, statement.text);
    // "It does not say when" shows what it is only with its subject named.
    if (text != statement.text && unit.kind == UnitKind::sentence && !unit.starts_item) {
      const Statement named = read_statement(text);
      declined_ = declined_ || named.declines;
      if (named.declines && named.text.empty()) return;
    }
    const bool is_open = ends_in_colon(text) || !has_verb(statement.text);
    if (is_lead_in_[index] && is_open && text.size() <= longest_lead_in) {
      lead_ins_[index] = {text, statement.announced};
      return;
    }
    // "Run this:" and "Summary:" only point at what follows.
    const bool only_points =
        ends_in_colon(text) && (statement.announced || subject_of(text).empty());
    if (only_points && index + 1 < units_.size()) return;
    if (is_lead_in_[index]) lead_ins_[index] = {std::string(subject_of(text)), true};
    extraction_.claims.push_back({text, {unit.words_begin, unit.span.end}, index, unit.citations});
  }

  std::string standing_alone(const Unit& unit, const std::string& statement) {
    const bool is_item = unit.starts_item || unit.kind == UnitKind::table_row;
    const bool is_fragment = !has_verb(statement) || unit.kind == UnitKind::table_row;
    if (const auto above = unit.lead_in ? unit.lead_in : unit.heading; above && is_item) {
      const LeadIn& lead_in = lead_ins_[*above];
      if (!lead_in.text.empty() && (is_fragment || !lead_in.for_fragments_only)) {
        return joined(lead_in.text, referents_.resolve(statement));
      }
    }
    const bool may_answer = extraction_.claims.empty() || (is_item && is_fragment);
    if (!question_.empty() && may_answer && !ends_in_colon(statement) &&
        is_bare_answer(statement)) {
      referents_.note_topic(statement);
      return join_answer(question_, statement);
    }
    return referents_.resolve(statement);
  }

  struct LeadIn {
    std::string text;
    bool for_fragments_only = false;  // an item that is a whole sentence does not need it
  };

  std::vector<Unit> units_;
  std::string question_;
  std::vector<LeadIn> lead_ins_;  // by unit
  std::vector<bool> is_lead_in_;
  Referents referents_;
  Extraction extraction_;
  bool declined_ = false;
};

}  // namespace

Extraction RulesExtractor::extract(const Response& response) {
  return ClaimReader(response).read();
}

}  // namespace assay
