#include "assay/eval/items.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "assay/check/claims/grammar.h"
#include "assay/check/result.h"
#include "assay/eval/meters.h"
#include "assay/text/sentences.h"
#include "assay/text/terms.h"

namespace assay {
namespace {

constexpr std::size_t copied_run = 8;

std::vector<std::string> folded_words(std::string_view text) {
  std::vector<std::string> words;
  for (const Span word : words_of(text)) words.push_back(wording_of(word.of(text)));
  return words;
}

// Of the answer's words, those within a run that its prompt or its quoted evidence has too.
Json copied_share(const Json& line) {
  std::string sources = line.value("prompt", "");
  for (const Json& claim : line.at("claims")) {
    for (const Json& quote : claim.at("evidence")) sources += "\n" + quote.value("quote", "");
  }
  const auto runs_of = [](const std::vector<std::string>& words) {
    std::vector<std::string> runs;
    for (std::size_t i = 0; i + copied_run <= words.size(); ++i)
      runs.push_back(fmt::format("{}", fmt::join(std::span(words).subspan(i, copied_run), " ")));
    return runs;
  };
  const std::vector<std::string> known = runs_of(folded_words(sources));
  const std::set<std::string> given(known.begin(), known.end());
  const std::vector<std::string> words = folded_words(line.value("text", ""));
  if (words.empty()) return nullptr;
  const std::vector<std::string> runs = runs_of(words);
  std::size_t copied = 0;
  for (std::size_t i = 0, end = 0; i < words.size(); ++i) {
    if (i < runs.size() && given.contains(runs[i])) end = i + copied_run;
    copied += i < end ? 1 : 0;
  }
  return as_printed(static_cast<double>(copied) / static_cast<double>(words.size()));
}

}  // namespace

void add_label(Json& line, const Label& label) {
  line["label"] = label.is_true ? "supported" : "unsupported";
  line["is_one_claim"] = label.is_of_one_claim;
  if (label.spans) {
    line["spans"] = Json::array();
    for (const Span span : *label.spans) line["spans"].push_back({span.begin, span.end});
  }
  const double support = scored_of(line).support;
  if (label.is_true) {
    line["outcome"] = support < 0.5 ? "false alarm" : "passed";
  } else {
    line["outcome"] = support < 0.5 ? "caught" : "missed";
  }
  line["miss"] = as_printed(label.is_true ? 1 - support : support);
}

void add_longform_outcome(Json& line) {
  const Json precision = line.at("scores").at("precision");
  const char* outcome = precision == 1 ? "supported" : "not all supported";
  line["outcome"] = precision.is_null() ? "no claims" : outcome;
  line["miss"] = precision.is_null() ? 0 : as_printed(1 - precision.get<double>());
  line["copied"] = copied_share(line);
}

Json winrate_fields(const Comparison& comparison, const std::string& answer,
                    const std::string& reference) {
  const double score = comparison.score();
  const char* outcome = score > 0.5 ? "win" : "loss";
  return {
      {"reference", reference},
      {"outcome", score == 0.5 ? "tie" : outcome},
      {"miss", 1 - score},
      {"shares",
       {{"win_rate", score},
        {"leaning", comparison.leaning},
        {"wins", score > 0.5 ? 1 : 0},
        {"ties", score == 0.5 ? 1 : 0},
        {"losses", score < 0.5 ? 1 : 0},
        {"orders_disagree", comparison.orders_disagree() ? 1 : 0}}},
      {"amounts", {{"words", count_words(answer)}, {"reference_words", count_words(reference)}}}};
}

Json trace_fields(const Trace& trace, const std::vector<std::string>& steps,
                  const Tokenizer* tokenizer) {
  const bool thinks = !trace.thinking.empty();
  const bool is_unfinished = thinks && trace.answer.empty();
  const char* outcome = thinks ? "reasons" : "no reasoning";
  Json item = {{"outcome", is_unfinished ? "unfinished" : outcome},
               {"miss", is_unfinished ? 1 : 0},
               {"steps", steps},
               {"shares", {{"reasons", thinks ? 1 : 0}, {"unfinished", is_unfinished ? 1 : 0}}},
               {"amounts",
                {{"think_sentences", split_sentences(trace.thinking).size()},
                 {"think_words", count_words(trace.thinking)},
                 {"answer_words", count_words(trace.answer)}}}};
  for (const StepKind& kind : step_kinds())
    item["shares"][kind.name] = std::ranges::count(steps, kind.name);
  if (tokenizer) {
    item["amounts"]["think_tokens"] = tokenizer->count(trace.thinking);
    item["amounts"]["answer_tokens"] = tokenizer->count(trace.answer);
  }
  return item;
}

}  // namespace assay
