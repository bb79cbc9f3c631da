#include "assay/check/claims/prompted_extractor.h"

#include <algorithm>
#include <set>

#include "assay/check/claims/statement.h"
#include "assay/text/pattern.h"
#include "assay/text/pieces.h"
#include "assay/text/scan.h"
#include "assay/text/units.h"

namespace assay {
namespace {

constexpr std::size_t longest_question = 1500;
constexpr std::size_t shortest_half = 100;
constexpr std::size_t most_tokens = 1000;

const Pattern no_claims(R"([*"]{0,2}no claims[.*"]{0,4}$)");

std::vector<std::string> statements_among(std::vector<std::string> items) {
  // The rules take "The passage is 4 km long" for a remark, so only a refusal is left out.
  std::erase_if(items, [](const std::string& item) {
    const Statement statement = read_statement(item);
    return no_claims.opens(item) || (statement.declines && statement.text.empty());
  });
  return items;
}

std::string text_before(const std::vector<Unit>& units, std::size_t focus, bool has_question) {
  const std::vector<std::size_t> near = sentences_before(focus, units.size(), has_question);
  std::set<std::size_t> shown(near.begin(), near.end());
  for (const auto above : {units[focus].heading, units[focus].lead_in}) {
    if (above) shown.insert(*above);
  }
  std::string text;
  for (const std::size_t i : shown) {
    if (units[i].kind != UnitKind::code) text += (text.empty() ? "" : " ") + units[i].text;
  }
  return text;
}

}  // namespace

struct PromptedExtractor::Window {
  std::string sentence;
  std::string question;
  std::string before;
  std::string after;
};

std::vector<std::size_t> sentences_before(std::size_t focus, std::size_t count, bool has_question) {
  const std::size_t first = focus - std::min<std::size_t>(focus, 3);
  std::vector<std::size_t> sentences;
  if (!has_question && count > 5 && first > 0) sentences.push_back(0);
  for (std::size_t i = first; i < focus; ++i) sentences.push_back(i);
  return sentences;
}

std::string question_of(const Response& response) {
  for (const std::string_view given : {response.history, response.prompt, response.title}) {
    const std::string_view text = scan::trim(given);
    if (!text.empty()) return std::string(cut_into_pieces(text, longest_question).back().of(text));
  }
  return "";
}

Task<std::vector<std::string>> PromptedExtractor::texts_in(Window window) const {
  const bool asserts = !read_statement(window.sentence).text.empty();
  // "No claims" counts only as the whole reply, so that it cannot hide the claims beside it.
  const auto accepts = [asserts](const std::vector<std::string>& items) {
    return !statements_among(items).empty() ||
           (items.size() == 1 && (!asserts || no_claims.opens(items[0])));
  };
  const bool is_alone = (window.question + window.before + window.after).empty();
  try {
    Task<std::vector<std::string>> asking =
        model_.list(style_ == ClaimStyle::atomic ? "extract-atomic" : "extract",
                    {{"sentence", window.sentence},
                     {"question", window.question},
                     {"before", window.before},
                     {"after", window.after}},
                    std::min(most_tokens, 100 + 2 * window.sentence.size()), accepts);
    co_return statements_among(co_await asking);
  } catch (const TooLong&) {
    if (window.sentence.size() < 2 * shortest_half && is_alone) throw;
  }
  std::vector<std::string> texts;
  const std::size_t size = window.sentence.size();
  for (const Span piece : cut_into_pieces(window.sentence, is_alone ? size * 2 / 3 : size + 4)) {
    Window part{std::string(piece.of(window.sentence))};
    const std::vector<std::string> more = co_await texts_in(std::move(part));
    texts.insert(texts.end(), more.begin(), more.end());
  }
  co_return texts;
}

Task<std::vector<Claim>> PromptedExtractor::claims_in(Window window, Claim place) const {
  std::vector<std::string> texts = co_await texts_in(std::move(window));
  std::vector<Claim> claims(texts.size(), place);
  for (std::size_t i = 0; i < texts.size(); ++i) claims[i].text = std::move(texts[i]);
  co_return claims;
}

PendingClaims PromptedExtractor::start(const Response& response) const {
  const std::vector<Unit> units = read_units(response.text);
  const std::string question = question_of(response);
  PendingClaims pending{.drops_repeats = true};
  for (std::size_t i = 0; i < units.size(); ++i) {
    const Unit& unit = units[i];
    pending.sentences.push_back(unit.span);
    if (unit.kind == UnitKind::code || !scan::has_words(unit.text)) continue;
    const Statement statement = read_statement(unit.text);
    pending.declines = pending.declines || statement.declines;
    if (statement.declines && statement.text.empty()) continue;
    Window window{unit.text};
    if (style_ == ClaimStyle::verifiable) {
      const bool has_next = i + 1 < units.size() && units[i + 1].kind != UnitKind::code;
      window = {unit.text, question, text_before(units, i, !question.empty()),
                has_next ? units[i + 1].text : ""};
    }
    pending.parts.push_back(
        claims_in(std::move(window), {"", {unit.words_begin, unit.span.end}, i, unit.citations}));
  }
  return pending;
}

}  // namespace assay
