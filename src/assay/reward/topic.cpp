#include "assay/reward/topic.h"

#include <algorithm>

#include "assay/check/claims/bare_answer.h"
#include "assay/check/claims/grammar.h"
#include "assay/reward/substance.h"
#include "assay/text/pattern.h"

namespace assay {
namespace {

// On a reranker's scale. Chosen on the train files of SQuAD and RAGTruth.
constexpr float least_for_topic = -5;
constexpr std::pair<float, float> range_for_answer = {-1, 6};
constexpr float lead_over_names = 4;
constexpr float lag_behind_best = 3;
constexpr std::size_t paragraph_bytes = 1200;

bool asks_for_one_fact(std::string_view prompt) {
  static const Pattern narrow(
      R"(^(?:\w{2,6} )?(?:when|where|which|whose|how (?:many|much|long|old|far|tall|high)|)"
      R"(what (?!is|are|was|were|do|did|does|can|could|happen|make|made|cause|should|would)|)"
      R"(who (?!is|was|are|were))|^(?:who|what) (?:is|was) (?:the |[^?]{1,60}'s ))");
  const std::string question = question_in(prompt);
  static const Pattern broad(
      R"(\b(?:differences?|history|meaning|role|purpose|effects?|ways?|story|why)\b|\bis\?)");
  return (narrow.occurs_in(question) && !broad.occurs_in(question)) || is_closed_question(question);
}

std::string names_alone(const std::string& question) {
  std::string names;
  for (const Span name : names_in(question)) names.append(name.of(question)) += ". ";
  return names;
}

// The last score is that of the question's names alone, which any fact about them would reach.
float least_for_answer(std::span<const float> scores) {
  const auto [low, high] = range_for_answer;
  return std::max(std::clamp(scores.back() + lead_over_names, low, high),
                  std::ranges::max(scores) - lag_behind_best);
}

// Such a prompt has no topic but its context's.
bool points_at_context(std::string_view prompt) {
  static const Pattern pointer(
      R"(\b(?:summari[sz]e|summary|tl;?dr|the (?:following|above|given|provided|attached)|)"
      R"((?:this|these|the) (?:text|article|document|passage|report|data)s?)\b)");
  return question_in(prompt).empty() && pointer.occurs_in(prompt);
}

const Document* own_source(const Quote& quote, const Record& record) {
  if (!record.context) return nullptr;
  const auto found = std::ranges::find(*record.context, quote.source, &Document::source);
  return found == record.context->end() ? nullptr : &*found;
}

// As much of it as is at hand.
std::string paragraph_of(const Quote& quote, const Document* source) {
  const std::string nearby = quote.before + quote.text + quote.after;
  std::string_view text = source ? source->text : nearby;
  const std::size_t at = text.find(quote.text);
  if (at == std::string_view::npos) return quote.text;
  const std::size_t gap = text.rfind("\n\n", at);
  text = text.substr(0, text.find("\n\n", at + quote.text.size()));
  text.remove_prefix(gap == std::string_view::npos ? 0 : gap);
  return text.size() <= paragraph_bytes ? std::string(text) : nearby;
}

}  // namespace

Task<std::vector<bool>> Topic::covers(std::span<const Fact> facts) const {
  const std::string& question = record->prompt;
  std::vector<bool> covered(facts.size(), true);
  if (question.empty() || facts.empty()) co_return covered;
  const bool is_narrow = asks_for_one_fact(question);
  std::vector<TextPair> pairs;
  for (const auto& [claim, quote] : facts) {
    const std::string title = quote->title.empty() ? "" : quote->title + ". ";
    const std::string source =
        title + (is_narrow ? quote->text : paragraph_of(*quote, own_source(*quote, *record)));
    pairs.push_back({question, source});
    // A titled source tells what a fact is about, whatever name the claim drops.
    pairs.push_back({question, is_narrow || title.empty() ? claim : source});
  }
  if (is_narrow) pairs.push_back({question, names_alone(question)});
  const std::vector<float> scores = co_await reranker->score(std::move(pairs));
  const float least = is_narrow ? least_for_answer(scores) : least_for_topic;
  const bool takes_context = points_at_context(question);
  for (std::size_t i = 0; i < facts.size(); ++i) {
    covered[i] = std::max(scores[2 * i], scores[2 * i + 1]) >= least ||
                 (takes_context && own_source(*facts[i].quote, *record) != nullptr);
  }
  co_return covered;
}

}  // namespace assay
