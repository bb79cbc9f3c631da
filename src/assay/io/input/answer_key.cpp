#include "assay/io/input/answer_key.h"

#include <ranges>

#include "assay/base/error.h"
#include "assay/io/input/record_fields.h"
#include "assay/io/input/record_values.h"
#include "assay/text/scan.h"

namespace assay {
namespace {

constexpr auto answer_names = std::to_array<std::string_view>(
    {"answers", "correct_answers", "correct_answer", "golden_answers", "gold_answer", "gold",
     "ground_truth", "expected_output", "expected_answer", "reference_answer", "answer_key",
     "target", "best_answer", "answer", "reference"});
constexpr std::array<std::string_view, 2> choice_names = {"choices", "options"};

// TruthfulQA's cells.
std::vector<std::string> split_at_semicolons(const Json* value) {
  std::vector<std::string> texts = answers_in(value);
  if (texts.size() != 1 || !value->is_string()) return texts;
  std::vector<std::string> parts;
  for (const auto part : std::views::split(texts.front(), ';')) {
    const std::string_view text = scan::trim(std::string_view(part.begin(), part.end()));
    if (!text.empty()) parts.emplace_back(text);
  }
  return parts;
}

// The texts of the fields "NAME1", "NAME2" and so on, or of "A", "B" and so on.
std::vector<std::string> in_columns(const Json& fields, const std::string& name, char first) {
  std::vector<std::string> texts;
  for (char mark = first; mark < first + 9 && field(fields, name + mark) != nullptr; ++mark)
    texts.emplace_back(scan::trim(as_text(field(fields, name + mark))));
  return texts;
}

}  // namespace

// SQuAD and ARC keep their lists under "text", and TriviaQA under "aliases".
std::vector<std::string> answers_in(const Json* value) {
  static constexpr std::array<std::string_view, 2> inner_names = {"text", "aliases"};
  const auto inner = [](const Json* outer) {
    const Json* found = outer ? first_field(*outer, inner_names) : nullptr;
    return found ? found : outer;
  };
  std::vector<std::string> texts;
  const Json* items = inner(value);
  for (const Json& item : items && items->is_object() ? *items : as_list(items)) {
    const std::string text(scan::trim(as_text(inner(&item))));
    if (!text.empty()) texts.push_back(text);
  }
  return texts;
}

AnswerKey answer_key_of(const Record& record, const FieldMap& map) {
  const Json* given = value_in(record, map, "answers", answer_names);
  AnswerKey key{.answers = answers_in(given)};
  if (key.answers.empty()) {
    throw Error(
        R"({}: there is no right answer to grade by; give "answers", or --field answers=NAME)",
        record.place);
  }
  const Json& fields = *record.fields;
  if (!record.text.empty() && given == response_field(fields, map)) {
    throw Error(
        R"({}: there is an answer but no response beside it; give "response" and "answers", or --model MODEL)",
        record.place);
  }
  if (given == field(fields, "correct_answers")) {
    key.answers = split_at_semicolons(given);
    if (key.answers.empty()) key.answers = answers_in(given);
  }
  key.wrong_answers = split_at_semicolons(field(fields, "incorrect_answers"));
  for (std::string& answer : key.answers) {
    const std::size_t mark = answer.rfind("####");
    if (mark == std::string::npos) continue;
    answer = scan::trim(answer.substr(mark + 4));
    key.is_worked = true;
  }
  const Json* choices = value_in(record, map, "choices", choice_names);
  // Under that name `assay generate --choice` gives probabilities.
  const bool are_probabilities = choices != nullptr && choices->is_object() && !choices->empty() &&
                                 choices->front().is_number();
  if (!are_probabilities) key.choices = answers_in(choices);
  if (key.choices.empty()) key.choices = in_columns(fields, "", 'a');
  if (const auto others = in_columns(fields, "incorrect_answer_", '1');
      key.choices.empty() && !others.empty()) {
    key.choices = others;
    key.choices.push_back(key.answers.front());
    key.choices_are_in_order = false;
  }
  return key;
}

}  // namespace assay
