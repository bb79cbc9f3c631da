#include "assay/judge/traces.h"

#include <deque>

#include "assay/async/together.h"
#include "assay/text/pattern.h"
#include "assay/text/scan.h"
#include "assay/text/sentences.h"

namespace assay {
namespace {

std::string_view within(std::string_view text, std::string_view opening, std::string_view closing) {
  text = scan::trim(text);
  if (text.starts_with(opening)) text.remove_prefix(opening.size());
  return scan::trim(text.substr(0, text.rfind(closing)));
}

}  // namespace

Trace split_trace(std::string_view response) {
  constexpr std::string_view closing = "</think>";
  // A template may have opened the block in the prompt.
  std::size_t end = response.find(closing);
  if (end == std::string_view::npos)
    end = scan::trim(response).starts_with("<think>") ? response.size() : 0;
  std::string_view rest = response.substr(end);
  if (rest.starts_with(closing)) rest.remove_prefix(closing.size());
  if (scan::trim(rest).starts_with("<answer>")) {
    rest = within(rest, "<answer>", "</answer>");
  } else if (end > 0) {
    rest = scan::trim(rest);
  }
  return {std::string(within(response.substr(0, end), "<think>", closing)), std::string(rest)};
}

std::string without_planning(std::string_view thinking) {
  static const Pattern planning(
      R"((?:(?:okay|ok|alright|so|now|first|next|wait|hm+|but),? ){0,3})"
      R"((?:(?:I|we) (?:need|have|want|should|must|will)\b|I'll |let(?: me|'s) |the (?:user|question)\b|wait\W*$))");
  std::string kept;
  for (const Span sentence : split_sentences(thinking)) {
    const std::string_view text = sentence.of(thinking);
    if (!planning.opens(text)) kept.append(text) += "\n\n";
  }
  return kept;
}

std::size_t count_words(std::string_view text) {
  std::size_t count = 0;
  bool is_counted = false;
  for (std::size_t at = 0; at < text.size(); at += scan::char_at(text, at).size) {
    const char32_t code = scan::char_at(text, at).code;
    if (scan::is_alnum(code) && (!is_counted || scan::is_unspaced(code))) ++count;
    is_counted =
        (is_counted || scan::is_alnum(code)) && !scan::is_space(code) && !scan::is_unspaced(code);
  }
  return count;
}

std::span<const StepKind> step_kinds() {
  static constexpr auto kinds = std::to_array<StepKind>({
      {"recall", "calls a fact to mind",
       "i (?:recall|remember|know that)|from (?:memory|what i know)|let me (?:recall|remember)|as "
       "far as i know"},
      {"define", "says what a term means",
       "is defined as|by definition|refers to|the definition of|is the term for|stands for"},
      {"explain", "gives the reason for something",
       "because|this means|which means|the reason|that is why|that's why|due to|as a result"},
      {"compare", "sets two things side by side",
       "compared (?:to|with)|in contrast|by contrast|whereas|on the other "
       "hand|unlike|similarly|the difference between|versus"},
      {"synthesis", "joins several facts into a conclusion",
       "putting (?:it|this|that|these|everything)(?: all)? together|taken "
       "together|combining|therefore|thus|it follows that"},
      {"summarise", "sums up what came before",
       "in summary|to summari[sz]e|to sum up|in short|in conclusion|overall|to recap|the "
       "(?:main|key) points"},
      {"self_check", "checks its own work",
       "(?:let me|let's|i should|i need to|i'll) (?:check|verify|confirm|make "
       "sure)|double-check|sanity check|is that (?:right|correct)"},
      {"correction", "takes back something that it said",
       "wait,|actually,|on second thought|i was wrong|my mistake|i made a mistake|that's not "
       "right|that is not right|correction:|scratch that"},
      {"doubt", "says that it is unsure",
       "not (?:entirely |quite |completely )?(?:sure|certain)|unsure|i (?:don't|do "
       "not|can't|cannot) (?:know|recall|remember)|maybe|perhaps|i think|might be wrong"},
  });
  return kinds;
}

std::vector<std::string> steps_by_rules(std::string_view thinking) {
  static const std::deque<Pattern> patterns = [] {
    std::deque<Pattern> made;
    for (const StepKind& kind : step_kinds())
      made.emplace_back(fmt::format(R"(\b(?:{})(?!\w))", kind.cues));
    return made;
  }();
  std::vector<std::string> names;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (patterns[i].occurs_in(thinking)) names.emplace_back(step_kinds()[i].name);
  }
  return names;
}

Task<std::vector<std::string>> steps_by_model(PromptedModel model, std::string thinking) {
  std::vector<std::string> names;
  if (thinking.empty()) co_return names;
  std::vector<Task<Choice>> questions;
  for (const StepKind& kind : step_kinds())
    questions.push_back(
        model.choose("steps", {{"trace", thinking}, {"step", kind.meaning}}, {"yes", "no"}));
  const std::vector<Choice> choices = co_await all_of(std::move(questions));
  for (std::size_t i = 0; i < choices.size(); ++i) {
    if (choices[i].likeliest() == 0) names.emplace_back(step_kinds()[i].name);
  }
  co_return names;
}

}  // namespace assay
