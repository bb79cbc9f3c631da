#include "assay/check/cited_items.h"
#include "assay/check/claims/rules.h"
#include "assay/check/figures.h"
#include "assay/data/condition.h"
#include "assay/evidence/json_units.h"
#include "assay/io/encoding.h"
#include "assay/judge/final_answer.h"
#include "assay/judge/traces.h"
#include "assay/model/generator/reply_text.h"
#include "assay/recipe/words.h"
#include "assay/reward/completion.h"
#include "assay/text/measures.h"
#include "assay/text/terms.h"
#include "assay/text/unicode.h"
#include "fuzz/targets.h"

namespace assay::fuzz {
namespace {

// The first line stands for a prompt or a claim, and the rest for a response or its evidence.
struct Texts {
  explicit Texts(std::string_view bytes) : rest(decode_text(bytes).text) {
    first = rest.substr(0, rest.find('\n'));
    rest.erase(0, first.size() + 1);
  }

  std::string first;
  std::string rest;
};

void require_within(Span span, std::string_view text) {
  require(span.begin <= span.end && span.end <= text.size(), "a span lies in its text");
  require(is_valid_utf8(span.of(text)), "a span holds whole characters");
}

void read_prose(std::string_view bytes) {
  const Texts texts(bytes);
  std::size_t reached = 0;
  for (const Unit& unit : read_units(texts.rest)) {
    require_within(unit.span, texts.rest);
    require(std::exchange(reached, unit.span.end) <= unit.span.begin, "units are in order");
  }
  for (const Unit& unit : read_json_units(texts.rest).value_or(std::vector<Unit>()))
    require_within(unit.span, texts.rest);
  require(is_valid_utf8(search_words(texts.rest)), "search words are UTF-8");

  const Record record{.context = {{{.source = "context[0]", .text = texts.rest}}}};
  const CitedItems items(record);
  const Extraction found = RulesExtractor::extract({.text = texts.rest, .prompt = texts.first});
  for (const Claim& claim : found.claims) {
    require_within(claim.span, texts.rest);
    require(claim.sentence < found.sentences.size(), "a claim has a sentence");
    require(is_valid_utf8(claim.text), "a claim is UTF-8");
    for (const std::string& mark : claim.citations) items.targets_of(mark);
  }
}

void read_figures(std::string_view bytes) {
  const Texts texts(bytes);
  for (const Measure& measure : find_measures(texts.rest)) require_within(measure.span, texts.rest);
  const FigureComparison compared = compare_figures(texts.rest, texts.first);
  require(is_valid_utf8(compared.evidence) && is_valid_utf8(compared.remark), "figures are UTF-8");
}

void read_reply(std::string_view bytes) {
  const Texts texts(bytes);
  const std::string& reply = texts.rest;
  for (const std::string& item : items_in(reply)) require(is_valid_utf8(item), "an item is UTF-8");
  const std::vector<std::string> labels = {"true", "false"};
  for (const bool flag : {false, true}) {
    choice_in({.text = reply}, labels, flag);
    for (const Form form : {Form::tags, Form::any})
      require(is_valid_utf8(read_completion(reply, form, flag).answer), "an answer is UTF-8");
  }
  without_planning(split_trace(reply).thinking);
  final_number(reply);
  const std::vector<std::string> choices = choices_in(texts.first);
  if (const Pick pick = pick_in(reply, choices); pick.index)
    require(*pick.index < choices.size(), "a pick is among the choices");
  allowing_refusal([&] { grade_by_rules({"Who?", {texts.first}, reply}); });
  allowing_refusal([&] { const Condition condition(texts.first); });
  require(unescaped(escaped(reply)) == reply, "escaped text comes back");
}

}  // namespace

Targets text_targets() {
  return {{"prose", read_prose}, {"figures", read_figures}, {"reply", read_reply}};
}

}  // namespace assay::fuzz
